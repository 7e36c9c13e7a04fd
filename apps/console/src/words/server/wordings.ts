/**
 * The server's sentences, without their full stops. Each has its Chinese and, where the server's English is meant for
 * programs, the console's English. The first entry that matches is taken.
 *
 * `{name}` is copied as it is, and `{~name}` is looked up among the phrases. A `|` only marks where the server joins two texts.
 */
export type Wordings = Record<string, string | [chinese: string, english: string]>;
