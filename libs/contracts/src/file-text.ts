import { z } from 'zod';

export const SHOWN_TEXT_BYTES = 1_000_000;

export const EncodingName = z
  .string()
  .regex(/^[\w.:-]{1,40}$/, 'must be the name of an encoding, such as windows-1250')
  .meta({ description: 'Such as windows-1250 or gbk. A byte order mark and valid UTF-8 go before it.' });

export const EncodingGuessed = z
  .boolean()
  .meta({ description: 'The file does not say its encoding, and nobody named it, so the text may be wrong' });

/** How bytes became text. */
export const Decoding = z.object({
  encoding: z.string().nullable().meta({ description: 'Null unless it is a text file' }),
  encodingGuessed: EncodingGuessed,
});

export const FileText = z
  .object({ text: z.string().nullable().meta({ description: 'Null for a binary file' }), ...Decoding.shape })
  .meta({ id: 'FileText' });
export type FileText = z.infer<typeof FileText>;

export const DocumentText = Decoding.extend({ text: z.string() });
export type DocumentText = z.infer<typeof DocumentText>;

/** The most text that is taken from one document. */
export const DOCUMENT_TEXT_CHARS = 3_000_000;
