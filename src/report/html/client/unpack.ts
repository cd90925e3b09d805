export interface Pack {
  pieces: string[];
  /** Each body is a list of pieces, counted from 1. A 0 stands for the first piece that is yet unused. */
  bodies: number[][];
}

/** The HTML of each target in a pack. */
export async function unpack(base64: string): Promise<string[]> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  const { pieces, bodies }: Pack = await new Response(stream).json();
  let used = 0;
  return bodies.map((body) => body.map((number) => pieces[number === 0 ? used++ : number - 1]).join(''));
}
