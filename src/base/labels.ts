/** A to Z, then AA, AB and so on. */
export function labelOf(place: number): string {
  const letter = String.fromCharCode(65 + (place % 26));
  return place < 26 ? letter : labelOf(Math.floor(place / 26) - 1) + letter;
}
