// Starts mc, and connects the parts of the page.
import { Engine } from "../engine/client";
import { byId } from "./dom";
import { Editor } from "./editor/editor";
import { languageClient } from "./editor/server";
import { messageOf, notify, notifyOfError } from "./notice";
import { Checking } from "./results/checking";
import { Stepping } from "./results/stepping";
import { listenToTabs, selectTab } from "./results/tabs";
import { Tasks } from "./results/tasks";
import { SettingsForm } from "./settings";
import { downloadSpec } from "./work/download";
import { Picker } from "./work/picker";
import { Session } from "./work/session";
import { followLink, share } from "./work/sharing";
import { fileName } from "./work/work";

// The spec can be read and edited while mc downloads.
const engine = Engine.load({
  wasm: new URL("mc.wasm.bin", import.meta.url),
  worker: new URL("worker.js", import.meta.url),
});
engine
  .catch((error) => notify(`mc could not be loaded, so nothing can be checked. Try a reload. ${messageOf(error)}`))
  .finally(() => byId("loading", HTMLElement).remove());

const session = new Session();
const editor = new Editor(languageClient(engine), (text) => {
  session.change({ text });
  settings.follow();
});
const settings = new SettingsForm(session, engine);
const tasks = new Tasks(engine);
const checking = new Checking(tasks);
const stepping = new Stepping(session, tasks);
new Picker(session, engine);

function showName(): void {
  document.title = `${fileName(session.work)} · mc playground`;
  byId("file-name", HTMLElement).textContent = fileName(session.work);
  byId("saved", HTMLElement).textContent = session.status;
}

/** On a narrow screen the results lie below the spec. */
function revealResults(): void {
  byId("results", HTMLElement).scrollIntoView({ block: "nearest" });
}

function check(): void {
  selectTab("verdicts");
  void checking.check(session.work);
  revealResults();
}

session.onOpen = () => {
  checking.clear();
  stepping.clear();
  selectTab("verdicts");
  editor.open(session.work);
  settings.open();
  showName();
};
session.onChange = () => {
  checking.withdraw();
  stepping.clear();
  showName();
};

listenToTabs((name) => {
  if (name === "stepping") stepping.begin();
  revealResults();
});
byId("check", HTMLButtonElement).onclick = check;
byId("share", HTMLButtonElement).onclick = () => share(session).catch(notifyOfError);
byId("download", HTMLButtonElement).onclick = () => downloadSpec(session.work, engine);
byId("help", HTMLButtonElement).onclick = () => byId("manual", HTMLDialogElement).showModal();
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  check();
});
addEventListener("hashchange", () => void followLink(session));
addEventListener("beforeunload", (event) => {
  if (!session.drafts.allSaved) event.preventDefault();
});

session.onOpen();
void followLink(session);
