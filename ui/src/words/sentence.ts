/** Rust's errors end without a full stop, which the window's other sentences have. */
export const sentence = (text: string) => (/[.!?…]$/.test(text) ? text : `${text}.`);
