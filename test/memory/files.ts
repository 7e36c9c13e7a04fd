import { strToU8, zipSync } from 'fflate';

/** A PDF with one line of text on each page. */
export const pdfOf = (...pages) =>
  pdfIn(
    '/Subtype /Type1 /BaseFont /Helvetica',
    pages.map((text) => `(${text})`),
  );

/** Its font is not in the file, and its encoding is only named. */
export const chinesePdfOf = (text) =>
  pdfIn(
    `/Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light
      /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> /FontDescriptor << /Type /FontDescriptor /FontName /STSong-Light /Flags 6 >> >>]`,
    [`<${Buffer.from(text, 'utf16le').swap16().toString('hex')}>`],
  );

function pdfIn(font, pages) {
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${4 + 2 * at} 0 R`).join(' ')}] >>`,
    `<< /Type /Font ${font} >>`,
    ...pages.flatMap((text, at) => {
      const drawn = `BT /F 12 Tf 72 720 Td ${text} Tj ET`;
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> /Contents ${5 + 2 * at} 0 R >>`,
        `<< /Length ${drawn.length} >>\nstream\n${drawn}\nendstream`,
      ];
    }),
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF\n`);
}

/** As a Chinese Word saves it, where a heading's style has a number for its id. */
export const docxOf = (heading, text) =>
  Buffer.from(
    zipSync({
      'word/styles.xml': strToU8('<w:styles><w:style w:styleId="1"><w:name w:val="heading 1"/></w:style></w:styles>'),
      'word/document.xml': strToU8(
        `<w:document><w:p><w:pPr><w:pStyle w:val="1"/></w:pPr><w:r><w:t>${heading}</w:t></w:r></w:p><w:p><w:r><w:delText>gone</w:delText><w:t>${text}</w:t></w:r></w:p></w:document>`,
      ),
    }),
  );
