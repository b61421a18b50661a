export type Child = Node | string | undefined | false;

const present = (children: Child[]): (Node | string)[] =>
  children.filter((child) => child !== undefined && child !== false);

/** Strings become text nodes. Nothing on this page is ever parsed as markup. */
export function el<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...present(children));
  return element;
}

/** Leaves unchanged content alone, since a screen reader announces each change and a selection would be lost. */
export function fill(element: HTMLElement, ...children: Child[]): void {
  const next = element.cloneNode();
  for (const child of present(children)) next.appendChild(typeof child === 'string' ? new Text(child) : child);
  if (!next.isEqualNode(element)) element.replaceChildren(...next.childNodes);
}

export function byId(id: 'filter'): HTMLInputElement;
export function byId(id: string): HTMLElement;
export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}.`);
  return element;
}

const ICONS = {
  screen: 'M3 5h18v11H3zM9 20h6M12 16v4',
  offline: 'M8 5h13v11M16 16H3V5M9 20h6M12 16v4M2 2l20 20',
  lock: 'M5 11h14v10H5zM8 11V7a4 4 0 0 1 8 0v4M12 15v2',
  wait: 'M21 12a9 9 0 1 1-9-9',
  search: 'M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.5 15.5 21 21',
};
export type Icon = keyof typeof ICONS;

export function icon(name: Icon): SVGElement {
  const svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  const path = svg.appendChild(document.createElementNS('http://www.w3.org/2000/svg', 'path'));
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('class', `icon icon-${name}`);
  svg.setAttribute('aria-hidden', 'true');
  path.setAttribute('d', ICONS[name]);
  return svg;
}
