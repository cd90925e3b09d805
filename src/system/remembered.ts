const MOST_REMEMBERED = 5000;
const LONGEST_KEY = 1000;

/** A function of a text that keeps its latest answers. Memory stays bounded, so a long text is worked out each time. */
export function remembered<T>(answer: (text: string) => T): (text: string) => T {
  const answers = new Map<string, T>();
  return (text) => {
    if (text.length > LONGEST_KEY) return answer(text);
    if (answers.size >= MOST_REMEMBERED) answers.clear();
    return answers.getOrInsertComputed(text, answer);
  };
}
