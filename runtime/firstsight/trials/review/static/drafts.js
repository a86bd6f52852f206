// What is typed and not saved. The browser keeps it until it is saved or discarded, or its participant is forgotten.
// A tab has its own copy, which no other tab overwrites. The shared one is for when the tab has been closed.

const STORES = [sessionStorage, localStorage];
const KEY = /^(?:researcher|participant) (\w+) /; // and then the form's name

/**
 * @typedef {{name: string, was: HTMLInputElement, control: {value: string}}} Field
 * @typedef {{page?: string, title?: string, fields: {name: string, value: string, was: string}[]}} Draft
 */

const forms = () => [...document.forms].filter((form) => form.dataset.draft);
const keys = () => [...new Set(STORES.flatMap((store) => Object.keys(store)))].filter((key) => KEY.test(key));
const isChanged = (/** @type {Field} */ { control, was }) => control.value.trim() !== was.value.trim();

/** @param {string} key @returns {Draft | null} */
const read = (key) => JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key) ?? "null");

/** @param {HTMLFormElement} form @returns {Field[]} */
function fieldsOf(form) {
  return [...form.querySelectorAll("input")].filter(({ name }) => name.startsWith("was.")).map((was) => {
    const name = was.name.slice("was.".length);
    return { name, was, control: /** @type {RadioNodeList} */ (form.elements.namedItem(name)) };
  });
}

/** Setting a group of radio buttons to nothing may leave one of them chosen. @param {Field} field @param {string} value */
function set({ control }, value) {
  if (control.value === value) return;
  if (!(control instanceof RadioNodeList)) control.value = value;
  else for (const each of control) if (each instanceof HTMLInputElement) each.checked = each.value === value;
}

/** @param {ParentNode} part */
export const hasUnsaved = (part) => [...part.querySelectorAll("form")].some((form) => fieldsOf(form).some(isChanged));

/** @param {string | undefined} key */
export function drop(key) {
  if (key) for (const store of STORES) store.removeItem(key);
}

/** Stores the form's changes, and shows which they are. @param {HTMLFormElement} form */
export function keep(form) {
  const { draft: key, page, title } = form.dataset, all = fieldsOf(form), changed = all.filter(isChanged);
  if (!key) return;
  const fields = changed.map(({ name, control, was }) => ({ name, value: control.value, was: was.value }));
  const text = JSON.stringify({ page, title, fields }), before = sessionStorage.getItem(key);
  if (!fields.length && before) drop(key);
  else if (fields.length && text !== before) for (const store of STORES) store.setItem(key, text);

  for (const field of all) field.was.closest(".field")?.classList.toggle("unsaved", isChanged(field));
  const state = form.querySelector(".state"), words = state?.querySelector("span");
  if (!state || !words) return;
  const now = fields.length ? "Not saved yet." : (words.dataset.clean ?? "");
  if (words.textContent !== now) words.textContent = now;
  state.classList.toggle("unsaved", fields.length > 0);
  state.querySelector("button")?.toggleAttribute("hidden", !fields.length);
}

/** A form that came back from the server has what was typed already. @param {ParentNode} part */
export function restore(part) {
  for (const form of part.querySelectorAll("form")) {
    const draft = "returned" in form.dataset ? null : read(form.dataset.draft ?? "");
    for (const field of fieldsOf(form)) {
      const typed = draft?.fields.find(({ name }) => name === field.name);
      if (!typed || typed.value === field.was.value) continue;
      set(field, typed.value);
      field.was.value = typed.was;
    }
    if (draft && !fieldsOf(form).some(isChanged)) drop(form.dataset.draft);
    keep(form);
  }
}

/** @param {HTMLFormElement} form */
export function discard(form) {
  for (const field of fieldsOf(form)) set(field, (field.was.value = field.was.dataset.saved ?? field.was.value));
  keep(form);
}

/** Takes up what another screen has saved, in every field that has not been changed here. @param {ParentNode} latest */
export function follow(latest) {
  for (const form of forms()) {
    const theirs = [...latest.querySelectorAll("form")].find((each) => each.dataset.draft === form.dataset.draft);
    if (!theirs) continue;
    const saved = new Map(fieldsOf(theirs).map(({ name, was }) => [name, was.value]));
    for (const field of fieldsOf(form)) {
      const value = (field.was.dataset.saved = saved.get(field.name) ?? field.was.value);
      if (value === field.was.value) continue;
      if (!isChanged(field)) set(field, value);
      if (field.control.value.trim() === value) field.was.value = value;
    }
    const [ours, others] = [form, theirs].map((each) => each.querySelector("[data-clean]"));
    ours?.setAttribute("data-clean", others?.getAttribute("data-clean") ?? "");
    keep(form);
  }
}

/** @param {string[]} owners Everyone who has not been forgotten */
export function prune(owners) {
  for (const key of keys()) if (!owners.includes(KEY.exec(key)?.[1] ?? "")) drop(key);
}

/** Of the forms that are not on this page. @param {string} prefix @returns {(Draft & {key: string})[]} */
export function elsewhere(prefix) {
  const here = forms().map((form) => form.dataset.draft);
  return keys().filter((key) => key.startsWith(prefix) && !here.includes(key)).map((key) => ({ fields: [], ...read(key), key }));
}
