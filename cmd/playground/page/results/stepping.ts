// The Step through tab: the moves on offer, and the run that the user's picks have made.
import type { Move, Position } from "../../engine/protocol";
import { button, byId, counted, element, setAvailable } from "../dom";
import { messageOf } from "../notice";
import type { Session } from "../work/session";
import { jobOf } from "../work/work";
import { errorText } from "./report";
import { RunView } from "./run";
import type { Task, Tasks } from "./tasks";

/** How many moves are listed at a time. */
const pageSize = 200;

export class Stepping {
  private readonly status = byId("position", HTMLElement);
  private readonly moves = byId("moves", HTMLElement);
  private readonly undo = byId("undo", HTMLButtonElement);
  private readonly runView = new RunView(byId("walk", HTMLElement));
  /** The picks that led to what is shown, or undefined if no run is shown. */
  private picks: number[] | undefined;
  private task: Task | undefined;

  constructor(private readonly session: Session, private readonly tasks: Tasks) {
    byId("restart", HTMLButtonElement).onclick = () => this.go([]);
    this.undo.onclick = () => {
      if (this.picks?.length) void this.go(this.picks.slice(0, -1));
    };
    this.invite();
  }

  /** Starts a run if there is none, unless that would stop a check. */
  begin(): void {
    if (!this.picks && !this.tasks.busy) void this.go([]);
  }

  /** Drops the run: after a change, the same picks may mean other moves. */
  clear(): void {
    if (!this.task) return;
    this.task.abandon();
    this.task = this.picks = undefined;
    this.moves.removeAttribute("aria-busy");
    this.invite();
  }

  private invite(): void {
    this.status.textContent = "Walk through the spec as it is now, one move at a time.";
    this.moves.replaceChildren(button("Start stepping", () => void this.go([]), "primary"));
    this.runView.hide();
    setAvailable(this.undo, false);
  }

  private async go(picks: number[]): Promise<void> {
    this.task?.abandon();
    const task = (this.task = this.tasks.start());
    const job = jobOf(this.session.work);
    this.moves.setAttribute("aria-busy", "true");
    try {
      const position = await task.run((engine) => engine.step(job, picks));
      if (!task.abandoned) this.show(position, picks);
    } catch (error) {
      if (!task.abandoned) this.showError(error);
    } finally {
      if (this.task === task) this.moves.removeAttribute("aria-busy");
    }
  }

  private show({ begun, steps, moves, violations, notes, run }: Position, picks: number[]): void {
    this.picks = picks;
    setAvailable(this.undo, picks.length > 0);
    // If there is no move, a note says so.
    const offer = moves.length === 0 ? [] : [`Pick ${begun ? "a move" : "a start state"}.`];
    this.status.replaceChildren(
      element("b", {}, begun ? `Step ${steps}. ` : ""),
      ...violations.flatMap((text) => [element("span", { className: "badge bad" }, text), " "]),
      [...notes, ...offer].join(" "),
    );
    const hadFocus = this.moves.contains(document.activeElement);
    this.moves.replaceChildren();
    this.list(moves, picks, 0, hadFocus);
    this.runView.setHeading(`Your run · ${counted(steps, "step")}`);
    if (run) this.runView.show(run, steps);
    else this.runView.hide();
  }

  /** Adds a page of moves, and a button for the next page. */
  private list(moves: Move[], picks: number[], from: number, focus: boolean): void {
    const buttons = moves.slice(from, from + pageSize).map(({ text, remark, allowed }, i) => {
      const move = button(text, () => void this.go([...picks, from + i]), "move");
      if (remark) move.append(" ", element("span", { className: "warning" }, `(${remark})`));
      move.disabled = !allowed;
      return move;
    });
    const rest = moves.length - from - pageSize;
    if (rest > 0) {
      const more = button(`Show more (${rest.toLocaleString("en")} left)`, () => {
        more.remove();
        this.list(moves, picks, from + pageSize, true);
      }, "quiet");
      buttons.push(more);
    }
    this.moves.append(...buttons);
    if (focus) (buttons.find((move) => !move.disabled) ?? this.moves).focus();
  }

  /** The run so far stays, so that another move can be tried. */
  private showError(error: unknown): void {
    this.status.textContent = this.picks ? "That move was not taken." : "The run could not start.";
    this.moves.querySelector(".error")?.remove();
    this.moves.prepend(errorText(messageOf(error)));
  }
}
