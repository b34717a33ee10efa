// Making links, and following them.
import { byId } from "../dom";
import { dismissNotice, notifyOfError } from "../notice";
import { fragmentOf, workIn } from "./link";
import type { Session } from "./session";

function addressWithoutFragment(): string {
  return location.href.split("#")[0];
}

/** Shows a link to the open work, and copies it. */
export async function share(session: Session): Promise<void> {
  const field = byId("link", HTMLInputElement);
  const status = byId("copied", HTMLElement);
  field.value = addressWithoutFragment() + (await fragmentOf(session.work));
  status.textContent = "";
  byId("sharing", HTMLDialogElement).showModal();
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    status.textContent = "The link is copied.";
  } catch {
    status.textContent = "Copy the link from the field above."; // over plain HTTP there is no clipboard
  }
}

/** Opens the work in the address, if it has any. */
export async function followLink(session: Session): Promise<void> {
  if (location.hash === "") return;
  try {
    const work = await workIn(location.hash);
    dismissNotice();
    session.openCopy(work);
  } catch (error) {
    notifyOfError(error);
  }
  // If the fragment stayed, a reload would put the link's spec in the place of what was typed since.
  history.replaceState(null, "", addressWithoutFragment());
}
