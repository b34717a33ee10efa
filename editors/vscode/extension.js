// Starts mc lsp for the specs that VS Code opens. All the work is the server's.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

// Restarts take turns, so that two servers never run at once.
let lastRestart = Promise.resolve();

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const outputChannel = vscode.window.createOutputChannel("mc", { log: true });
  const restart = () => (lastRestart = lastRestart.then(stop).then(() => start(outputChannel)));
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("mc.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("mc.path")) void restart();
    }),
  );
  return restart();
}

/** @param {vscode.LogOutputChannel} outputChannel */
async function start(outputChannel) {
  const command = vscode.workspace.getConfiguration("mc").get("path", "") || "mc";
  const documentSelector = ["file", "untitled"].map((scheme) => ({ language: "mc", scheme }));
  const starting = new LanguageClient("mc", "mc", { command, args: ["lsp"] }, { documentSelector, outputChannel });
  try {
    await starting.start();
    client = starting;
  } catch {
    void offerSettings(`Could not start "${command} lsp". Put mc on the PATH, or give its place in mc.path.`);
  }
}

/** @param {string} message */
async function offerSettings(message) {
  if (await vscode.window.showErrorMessage(message, "Open settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "mc.path");
  }
}

async function stop() {
  const stopping = client;
  client = undefined;
  // The client logs its own failures, and kills a server that does not stop.
  await stopping?.dispose().catch(() => undefined);
}

module.exports = { activate, deactivate: stop };
