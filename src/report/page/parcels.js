// Opens the data that report/parcels.c packed.

/** @param {string} name */
function hasParcel(name) {
  return document.getElementById(`parcel-${name}`) !== null;
}

/** @param {string} name */
function unpack(name) {
  const letters = atob(byId(`parcel-${name}`).textContent ?? "");
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

/**
 * The parcel that holds one of many items; undefined if it has found no room.
 * @param {string} name
 * @param {Parts} parts
 * @param {number} position
 */
async function unpackPart(name, { count, inParcel }, position) {
  return position < count ? unpack(`${name}-${Math.floor(position / inParcel)}`).json() : undefined;
}

/**
 * @param {Summary} summary
 * @param {number} number
 * @returns {Promise<ScoreMap>}
 */
async function openMap({ atlas, names: allNames }, number) {
  /** @type {Layout} */
  const layout = await unpack(`layout-${number}`).json();
  const stored = new Uint8Array(await unpack(`cells-${number}`).arrayBuffer());
  const measure = atlas.measures[number];
  const size = layout.order.length;
  const cells = measure.isSymmetric ? new Uint8Array(size * size) : stored;
  for (let row = 0, next = 0; measure.isSymmetric && row < size; row++) {
    for (let column = 0; column <= row; column++)
      cells[row * size + column] = cells[column * size + row] = stored[next++];
  }
  const starts = [0];
  for (const centre of layout.order)
    starts.push(starts[starts.length - 1] + atlas.centres[centre][1]);
  const names = layout.order.map((centre) => allNames[atlas.centres[centre][0]]);
  return { ...layout, measure, cells, starts, names };
}
