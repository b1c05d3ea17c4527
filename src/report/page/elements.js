// Making and finding elements. Text only ever enters the page as text nodes.

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
function find(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new Error(`the page lacks its ${id}`);
  return found;
}

/** @param {string} id */
function byId(id) {
  return find(id, HTMLElement);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/**
 * For lists that are too long to be passed as arguments.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {Node[]} children
 */
function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
  return parent;
}

/** @param {string} name */
function makeName(name) {
  return make("span", "name", name);
}

/**
 * @param {string} section
 * @param {string} text
 */
function makeLink(section, text) {
  return Object.assign(make("a", "", text), { href: `#${section}` });
}

/**
 * A list that is only made when it is opened.
 * @param {string} heading
 * @param {() => Node[]} makeItems
 */
function makeFold(heading, makeItems) {
  const fold = make("details", "", make("summary", "", heading));
  fold.addEventListener("toggle", () => fold.append(fill(make("ul", ""), makeItems())), {
    once: true,
  });
  return fold;
}

/** @param {string} name */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
