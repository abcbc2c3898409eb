// Days ("2027-01-31") and months ("2027-01") of the user's own calendar.

export const TIME_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** A time as a datetime-local field holds it: to the minute, in the user's time zone. @param {string | number} at */
export function localTime(at) {
  const date = new Date(at);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON().slice(0, 16);
}

export const thisMonth = () => localTime(Date.now()).slice(0, 7);

// A day without a time is read as UTC, where every day is equally long.
const DAY_MS = 24 * 60 * 60 * 1000;

/** Gives back what is no day, so that the server refuses it. @param {string} day */
export const dayAfter = (day) => new Date(Date.parse(day) + DAY_MS).toJSON()?.slice(0, 10) ?? day;

/** @param {string} month @param {number} count */
export function addMonths(month, count) {
  const date = new Date(month);
  date.setUTCMonth(date.getUTCMonth() + count);
  return date.toJSON().slice(0, 7);
}

/** @param {string} month */
export function daysOf(month) {
  const days = [];
  for (let day = `${month}-01`; day.startsWith(month); day = dayAfter(day)) days.push(day);
  return days;
}

/** @param {string} day */
export const dayName = (day) => new Date(day).toLocaleDateString(undefined, { timeZone: "UTC", month: "short", day: "numeric" });

/** @param {string} month */
export const monthName = (month) => new Date(month).toLocaleDateString(undefined, { timeZone: "UTC", year: "numeric", month: "long" });
