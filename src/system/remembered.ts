const MOST_REMEMBERED = 5000;
const LONGEST_KEY = 1000;

/** A function of a text that keeps its latest answers. Memory stays bounded, so a long text is worked out each time. */
export function remembered<T>(answer: (text: string) => T): (text: string) => T {
  const answers = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST_KEY) return answer(text);
    const known = answers.get(text);
    if (known !== undefined || answers.has(text)) return known as T;
    if (answers.size >= MOST_REMEMBERED) answers.clear();
    const found = answer(text);
    answers.set(text, found);
    return found;
  };
}
