// The browser's side of ui/browser_state.py: the URL, the stored secret and record, and document-wide input.

const SECRET_KEY = "pca-lens-secret";
const RECORD_KEY = "pca-lens-tab";
const STORAGE_KEY = "pca-lens-coursework";
const TEXT_FIELD = "textarea, [contenteditable], input:not([role=combobox], [type=checkbox], [type=radio], [type=range])";

function handleShortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.target.closest?.(TEXT_FIELD)) return;
  const action = { z: event.shiftKey ? "redo" : "undo", y: event.metaKey ? null : "redo" }[event.key.toLowerCase()];
  if (!action || document.querySelector('[data-testid="stDialog"]')) return;
  event.preventDefault();
  window.lensSendEvent(action, Date.now());
}

// The second click of a double click would reach whichever button the first click put in its position.
function ignoreRepeatedClick(event) {
  const isButton = event.target.closest?.(".stButton, .stFormSubmitButton, .stDownloadButton");
  if (event.detail > 1 && isButton && !event.target.closest(".st-key-history")) {
    event.stopPropagation();
    event.preventDefault();
  }
}

// An idle page that reconnects requests no run, so it would go on showing a session that the server has lost.
function rerunOnReconnect() {
  const attribute = "data-test-connection-state";
  const app = document.querySelector(`[${attribute}]`);
  new MutationObserver(() => {
    if (app.getAttribute(attribute) === "CONNECTED") window.lensSendEvent("reconnect", Date.now());
  }).observe(app, { attributeFilter: [attribute] });
}

const loadStorage = () => tryStorage(() => JSON.parse(localStorage.getItem(STORAGE_KEY))) ?? {};

// Each of this session's changes is written once, so that two tabs keep each other's. An empty value deletes its key.
function saveStorage(changes) {
  const unsaved = Object.entries(changes).filter(([key, value]) => value !== window.lensSavedChanges?.[key]);
  window.lensSavedChanges = changes;
  if (!unsaved.length) return;
  const entries = Object.entries({ ...loadStorage(), ...Object.fromEntries(unsaved) }).filter(([, value]) => value);
  tryStorage(() => localStorage.setItem(STORAGE_KEY, JSON.stringify(Object.fromEntries(entries))));
}

// Returns the lesson and step in `query`, or "" outside a lesson.
function getLessonStep(query) {
  const parameters = new URLSearchParams(query);
  return parameters.has("lesson") ? `${parameters.get("lesson")} ${parameters.get("step") ?? 1}` : "";
}

// Back and Forward change only the page and keep the settings, except in a lesson, whose steps they restore.
function handleNavigation() {
  const query = location.search.slice(1);
  if (!getLessonStep(query) && !getLessonStep(window.lensQuery)) return;
  Object.assign(window, { lensNavigationId: Date.now(), lensQuery: query, lensPath: location.pathname });
  window.lensSendEvent("navigate", { id: window.lensNavigationId, path: location.pathname, query });
}

// Streamlit's st.query_params adds a history entry for each change, which breaks the Back button.
// Here only a lesson's step gets one, unless Streamlit has just added it for another page.
function updateUrl(query) {
  const step = getLessonStep(query);
  const isNewStep = step && window.lensPath === location.pathname && step !== getLessonStep(window.lensQuery);
  history[isNewStep ? "pushState" : "replaceState"](history.state, "", `${location.pathname}?${query}`);
  window.lensQuery = query; // Streamlit clears the URL's when it changes the page
  window.lensPath = location.pathname;
}

// st.switch_page first adds a history entry for the old page without its query, at which Back would stop.
function suppressEmptyHistoryEntries() {
  const pushState = history.pushState.bind(history);
  history.pushState = (state, title, url) => url === location.pathname || pushState(state, title, url);
}

export default function ({ data, setTriggerValue }) {
  if (!window.lensSendEvent) {
    document.addEventListener("keydown", handleShortcut, true);
    document.addEventListener("click", ignoreRepeatedClick, true);
    addEventListener("popstate", handleNavigation);
    suppressEmptyHistoryEntries();
    rerunOnReconnect();
  }
  window.lensSendEvent = setTriggerValue;

  const secret = tryStorage(() => localStorage.getItem(SECRET_KEY));
  const isKnownBrowser = /^[\w-]{43}$/.test(secret);
  if (data.isAwaited || (isKnownBrowser && secret !== data.secret)) {
    const record = tryStorage(() => sessionStorage.getItem(RECORD_KEY));
    const query = window.lensQuery ?? (location.search.slice(1) || data.query);
    window.lensNavigationId = 0;
    setTriggerValue("reply", { query, secret, record, storage: loadStorage() });
    return;
  }
  tryStorage(() => localStorage.setItem(SECRET_KEY, data.secret));
  tryStorage(() => sessionStorage.setItem(RECORD_KEY, data.record));
  saveStorage(data.storageChanges);
  if (data.navigationId >= (window.lensNavigationId ?? 0)) updateUrl(data.query);
}
