export type Colour = readonly [red: number, green: number, blue: number];

/** Night blue through teal and amber to white. It only ever brightens, so it prints well in grey. */
export const NIGHT: readonly Colour[] = [
  [10, 14, 28],
  [24, 70, 120],
  [32, 150, 150],
  [240, 190, 80],
  [255, 252, 240],
];

/** A colour for each shade, blended from evenly spaced stops. */
export function paletteOf(stops: readonly Colour[]): number[][] {
  return Array.from({ length: 256 }, (_, shade) => {
    const place = (shade / 255) * (stops.length - 1);
    const [below, above] = [stops[Math.floor(place)], stops[Math.ceil(place)]];
    return below.map((value, channel) =>
      Math.round(value + (above[channel] - value) * (place % 1)),
    );
  });
}
