// Takes the conversation's text out of the page. Each gives the name of the notice that says how it went.

/** @param {string} text */
export const copy = (text) => navigator.clipboard.writeText(text).then(() => "copied", () => "not_copied");

/** With a byte order mark, or a phone's viewer may guess another encoding. @param {string} text */
export async function save(text) {
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/plain;charset=utf-8" }));
  Object.assign(document.createElement("a"), { href, download: "firstsight.txt" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000); // Safari asks first, and reads it afterwards
  return "saved";
}
