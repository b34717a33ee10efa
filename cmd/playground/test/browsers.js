// Starts the installed browsers, with their own use of the network turned off.
import { existsSync } from "node:fs";
import path from "node:path";
import puppeteer from "puppeteer-core";

function find(variable, names) {
  const onPath = names.flatMap((name) => process.env.PATH.split(path.delimiter).map((dir) => path.join(dir, name)));
  const found = process.env[variable] ?? onPath.find((file) => existsSync(file));
  if (!found) throw new Error(`install ${names[0]}, or set ${variable} to its path`);
  return found;
}

const defaultViewport = { width: 1280, height: 800 };

export function chromium() {
  return puppeteer.launch({
    executablePath: find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    defaultViewport,
    args: [
      "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
      "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  });
}

export function firefox() {
  return puppeteer.launch({
    browser: "firefox",
    executablePath: find("FIREFOX", ["firefox", "firefox-esr"]),
    defaultViewport,
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "dom.push.connection.enabled": false,
      "browser.region.network.url": "",
      "browser.safebrowsing.downloads.remote.enabled": false,
      "extensions.systemAddon.update.enabled": false,
      "media.gmp-manager.updateEnabled": false,
    },
  });
}
