// An order's shipments, cancellations and returns.
export const Parcels = () => null;
