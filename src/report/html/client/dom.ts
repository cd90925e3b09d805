/** An element that the page always has. */
export const one = <T extends HTMLElement>(selector: string, within: ParentNode = document): T =>
  within.querySelector(selector) as T;

export const all = <T extends HTMLElement>(selector: string, within: ParentNode = document): T[] => [
  ...within.querySelectorAll<T>(selector),
];

/** Handles clicks on whatever matches, now or later. */
export function onClick(selector: string, handle: (element: HTMLElement) => void): void {
  document.addEventListener('click', ({ target }) => {
    const element = target instanceof Element && target.closest<HTMLElement>(selector);
    if (element) handle(element);
  });
}

export const hasWord = (list: string | undefined, word: string): boolean => ` ${list} `.includes(` ${word} `);
