import type { Place } from '../protocol.ts';
import type { Camera } from './camera.ts';
import type { Tools } from './tools.ts';

/** Mouse, pen and touch on the board. `moved` hears where the pointer rests, if anywhere. */
export function watchGestures(
  canvas: HTMLCanvasElement,
  camera: Camera,
  tools: Tools,
  moved: (hover?: Place) => void,
): void {
  const pointers = new Map<number, Place>();
  /** The last cell of the stroke in progress. */
  let stroke: Place | undefined;
  /** A touch uses no tool until it moves or lifts, since a second finger may follow it. */
  let held = false;
  const pixelOf = ({ offsetX, offsetY }: MouseEvent): Place => [offsetX, offsetY];
  const commit = (): void => {
    if (stroke && held) tools.use(stroke, stroke);
    held = false;
  };

  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixelOf(event));
    const usesTool = pointers.size === 1 && event.button === 0 && tools.tool !== 'move';
    stroke = usesTool ? camera.cellAt(...pixelOf(event)) : undefined;
    held = true;
    if (event.pointerType !== 'touch') commit();
  });

  canvas.addEventListener('pointermove', (event) => {
    const now = pixelOf(event);
    const before = pointers.get(event.pointerId);
    if (before && stroke) {
      const cell = camera.cellAt(...now);
      if (tools.tool !== 'place' && String(cell) !== String(stroke)) {
        commit();
        tools.use(stroke, cell);
      }
      stroke = cell;
    } else if (before) {
      const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
      if (!other) camera.pan(now[0] - before[0], now[1] - before[1]);
      else {
        const spread = ([x, y]: Place): number =>
          Math.max(1, Math.hypot(x - other[0], y - other[1]));
        camera.pan((now[0] - before[0]) / 2, (now[1] - before[1]) / 2);
        camera.zoom(spread(now) / spread(before), (now[0] + other[0]) / 2, (now[1] + other[1]) / 2);
      }
    }
    if (before) pointers.set(event.pointerId, now);
    moved(now);
  });

  for (const type of ['pointerup', 'pointercancel'] as const) {
    canvas.addEventListener(type, (event) => {
      if (type === 'pointerup') commit();
      pointers.delete(event.pointerId);
      stroke = undefined;
    });
  }
  canvas.addEventListener('pointerleave', () => moved());
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener(
    'wheel',
    (event) => {
      event.preventDefault();
      // A pinch on a trackpad arrives as small turns of the wheel, with Ctrl.
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      camera.zoom(Math.exp(-pixels / (event.ctrlKey ? 100 : 350)), ...pixelOf(event));
      moved(pixelOf(event));
    },
    { passive: false },
  );
}
