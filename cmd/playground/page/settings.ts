// The controls for parameters, assumptions and options.
// Every override has a control, even if the spec no longer has its parameter: nothing unseen may decide a verdict.
import type { Engine } from "../engine/client";
import type { Control, Controls } from "../engine/protocol";
import { button, byId, element } from "./dom";
import type { Session } from "./work/session";
import { noSettings, type Settings } from "./work/work";

type Overrides = Partial<Record<string, string>>;

const noControls: Controls = { params: [], assumptions: [], tests: [] };

/** How long typing must pause before the controls follow the text, in milliseconds. */
const pause = 300;

export class SettingsForm {
  private readonly form = byId("settings", HTMLFormElement);
  private readonly reset = button("Reset", () => this.resetAll(), "quiet");
  private controls = noControls;
  private timer: number | undefined;

  constructor(private readonly session: Session, private readonly engine: Promise<Engine>) {
    this.form.onsubmit = (event) => event.preventDefault();
  }

  /** Shows the settings of newly opened work. */
  open(): void {
    this.controls = noControls;
    this.render();
    void this.askForControls();
  }

  /** Follows a change of the text, after a pause. */
  follow(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.askForControls(), pause);
  }

  private get settings(): Settings {
    return this.session.work.settings;
  }

  private async askForControls(): Promise<void> {
    const { path, text } = this.session.work;
    // While the text has errors, the last controls stay.
    const controls = await this.engine.then((engine) => engine.controls({ path, text })).catch(() => this.controls);
    const outdated = text !== this.session.work.text || path !== this.session.work.path;
    if (outdated || JSON.stringify(controls) === JSON.stringify(this.controls)) return;
    this.controls = controls;
    this.render();
  }

  private change(changes: Partial<Settings>): void {
    this.session.change({ settings: { ...this.settings, ...changes } });
    this.summarize();
  }

  private resetAll(): void {
    this.change(noSettings);
    this.render();
    this.form.querySelector("summary")?.focus();
  }

  private render(): void {
    const focused = this.form.contains(document.activeElement) ? document.activeElement?.id : undefined;
    byId("params", HTMLElement).replaceChildren(...this.fields("params"), this.reset);
    byId("assumptions", HTMLElement).replaceChildren(...this.fields("assumptions"));
    byId("options", HTMLElement).replaceChildren(
      ...this.testField(),
      this.checkbox("keepGoing", "Keep going after a violation"),
      this.checkbox("witnesses", "Show runs that reach a state or attain a cost"),
    );
    this.summarize();
    if (focused) document.getElementById(focused)?.focus();
  }

  /** Lists what is overridden in the part of the form that folds away. */
  private summarize(): void {
    const { params, assumptions, test, keepGoing, witnesses } = this.settings;
    const overrides = [
      ...Object.entries(assumptions).map(([name, value]) => `${name} ${value}`),
      test && `test “${test}”`,
      keepGoing && "keep going",
      witnesses && "show runs",
    ].filter(Boolean);
    byId("overrides", HTMLElement).textContent = overrides.join("; ");
    this.reset.hidden = overrides.length + Object.keys(params).length === 0;
  }

  private fields(kind: "params" | "assumptions"): HTMLElement[] {
    const values = new Map(Object.entries(this.settings[kind]));
    const declared: Control[] = this.controls[kind];
    const undeclared = [...values.keys()]
      .filter((name) => !declared.some((control) => control.name === name))
      .map((name) => ({ name, default: "", choices: [], closed: false, help: "" }));
    return [...declared, ...undeclared].map((control) => {
      // A test has values of its own, so the spec's would mislead.
      const shown = this.settings.test ? { ...control, default: "as in the test" } : control;
      return field(`${kind}-${control.name}`, shown, values.get(control.name) ?? "", (value) => {
        this.change({ [kind]: withOverride(this.settings[kind], control.name, value) });
      });
    });
  }

  private testField(): HTMLElement[] {
    const { tests } = this.controls;
    if (tests.length === 0 && !this.settings.test) return [];
    const help = "Take the parameters and assumptions of one of the spec's tests";
    const control = { name: "test", default: "no test", choices: tests, closed: true, help };
    return [field("test", control, this.settings.test, (test) => {
      this.change({ test });
      this.render();
    })];
  }

  private checkbox(name: "keepGoing" | "witnesses", label: string): HTMLElement {
    const box = element("input", { id: name, type: "checkbox", checked: this.settings[name] });
    box.oninput = () => this.change({ [name]: box.checked });
    return element("label", {}, box, label);
  }
}

function withOverride(overrides: Overrides, name: string, value: string): Overrides {
  return Object.fromEntries(Object.entries({ ...overrides, [name]: value }).filter(([, text]) => text !== ""));
}

/** Returns a labelled control. The empty value stands for the spec's own. */
function field(id: string, control: Control, value: string, onChange: (value: string) => void): HTMLElement {
  const label = element("label", { htmlFor: id }, control.name);
  const box = element("div", { className: "field", title: control.help }, label);
  const own = control.default || "as in the spec";
  let input: HTMLInputElement | HTMLSelectElement;
  if (control.closed) {
    const others = new Set([...control.choices.filter((choice) => choice !== control.default), value]);
    others.delete("");
    const options = [...others].map((choice) => new Option(choice, choice));
    input = element("select", { id }, new Option(own, ""), ...options);
    box.append(input);
  } else {
    const size = Math.min(20, Math.max(4, ...[control.default, value, ...control.choices].map((text) => text.length)));
    input = element("input", { id, size, placeholder: own, autocomplete: "off", spellcheck: false });
    input.autocapitalize = "off";
    box.append(input);
    if (control.choices.length > 0) {
      input.setAttribute("list", `${id}-choices`);
      box.append(element("datalist", { id: `${id}-choices` }, ...control.choices.map((choice) => new Option(choice))));
    }
  }
  input.value = value;
  box.classList.toggle("overridden", value !== "");
  input.oninput = () => {
    box.classList.toggle("overridden", input.value.trim() !== "");
    onChange(input.value.trim());
  };
  return box;
}
