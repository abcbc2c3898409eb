// How the events of shipments, cancellations and returns read in a history.

/** @type {Record<string, (data: any) => string>} */
export const PARCEL_SENTENCES = {};
