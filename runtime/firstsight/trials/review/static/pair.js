// Exchanges a researcher's link for the cookie, and opens their pages.

const PAGES = "/researcher/";

/** The secret leaves the address bar and the history at once. */
async function enter() {
  const secret = location.hash.slice(1);
  history.replaceState(null, "", "/");
  if (secret) await fetch("/pair", { method: "POST", body: secret });
  if ((await fetch(PAGES, { method: "HEAD" })).ok) location.replace(PAGES);
  else document.getElementById("refused")?.removeAttribute("hidden");
}

addEventListener("hashchange", enter);
await enter();

export {};
