//! The kinds of file, told apart by what they hold.

use serde::{Deserialize, Serialize};

use crate::{DocumentError, encoding, flow, picture};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Pdf,
    Markdown,
    Text,
    Code,
    Csv,
    Html,
    Email,
    Rtf,
    Docx,
    Pptx,
    Xlsx,
    Odt,
    Epub,
    Png,
    Jpeg,
    Tiff,
    Odp,
    Captions,
    Ods,
    Doc,
    Ppt,
    Msg,
    Xls,
    Webp,
    Bmp,
    Gif,
    Heic,
}

const CODE: &[&str] = &[
    "bat", "c", "cc", "cfg", "conf", "cpp", "cs", "css", "dart", "diff", "go", "h", "hpp", "hs",
    "ini", "java", "jl", "js", "json", "jsonl", "jsx", "kt", "log", "lua", "m", "patch", "php",
    "pl", "ps1", "py", "r", "rb", "rs", "scala", "sh", "sql", "swift", "tex", "toml", "ts", "tsx",
    "vue", "xml", "yaml", "yml", "zig",
];

/// Each format's stored name, its name for people, and its usual extensions.
const FORMATS: [(Format, &str, &str, &[&str]); 27] = [
    (Format::Pdf, "pdf", "PDF", &["pdf"]),
    (Format::Markdown, "markdown", "Markdown", &["md", "markdown", "mdown", "mkd"]),
    (Format::Text, "text", "text", &["txt", "text", "rst"]),
    (Format::Code, "code", "source code", CODE),
    (Format::Csv, "csv", "CSV", &["csv", "tsv"]),
    (Format::Html, "html", "HTML", &["html", "htm", "xhtml"]),
    (Format::Email, "email", "e-mail", &["eml", "mht", "mhtml"]),
    (Format::Rtf, "rtf", "RTF", &["rtf"]),
    (Format::Docx, "docx", "DOCX", &["docx", "docm", "dotx"]),
    (Format::Pptx, "pptx", "PPTX", &["pptx", "pptm", "ppsx"]),
    (Format::Xlsx, "xlsx", "XLSX", &["xlsx", "xlsm"]),
    (Format::Odt, "odt", "ODT", &["odt"]),
    (Format::Epub, "epub", "EPUB", &["epub"]),
    (Format::Png, "png", "PNG", &["png"]),
    (Format::Jpeg, "jpeg", "JPEG", &["jpg", "jpeg"]),
    (Format::Tiff, "tiff", "TIFF", &["tif", "tiff"]),
    (Format::Odp, "odp", "ODP", &["odp"]),
    (Format::Captions, "captions", "captions", &["vtt", "srt", "sbv"]),
    (Format::Ods, "ods", "ODS", &["ods"]),
    (Format::Doc, "doc", "DOC", &["doc", "dot"]),
    (Format::Ppt, "ppt", "PPT", &["ppt", "pps"]),
    (Format::Msg, "msg", "Outlook MSG", &["msg"]),
    (Format::Xls, "xls", "XLS", &["xls", "xlt"]),
    (Format::Webp, "webp", "WebP", &["webp"]),
    (Format::Bmp, "bmp", "BMP", &["bmp"]),
    (Format::Gif, "gif", "GIF", &["gif"]),
    (Format::Heic, "heic", "HEIC", &["heic", "heif"]),
];

/// Mail and web servers put their own lines before a PDF's header, and readers allow it.
const PDF_HEADER_WITHIN: usize = 1024;
const SAMPLE: usize = 8192;

impl Format {
    /// As stored in vaults.
    pub fn name(self) -> &'static str {
        FORMATS[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Self> {
        FORMATS.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn has_page_images(self) -> bool {
        self == Self::Pdf || self.is_picture()
    }

    pub(crate) fn is_picture(self) -> bool {
        use Format::{Bmp, Gif, Heic, Jpeg, Png, Tiff, Webp};
        matches!(self, Png | Jpeg | Tiff | Webp | Bmp | Gif | Heic)
    }

    /// The extensions of every format, in lower case: for a file picker, or a watched folder.
    pub fn extensions() -> impl Iterator<Item = &'static str> {
        FORMATS.iter().flat_map(|row| row.3).copied()
    }

    #[cfg(test)]
    pub(crate) fn extension(self) -> &'static str {
        if self == Self::Code { "rs" } else { FORMATS[self as usize].3[0] }
    }

    pub(crate) fn title(self) -> &'static str {
        FORMATS[self as usize].2
    }

    fn from_file_name(file_name: &str) -> Option<Self> {
        let extension = file_name.trim_end().rsplit_once('.')?.1.to_ascii_lowercase();
        FORMATS.iter().find(|row| row.3.contains(&&*extension)).map(|row| row.0)
    }

    pub(crate) fn detect(bytes: &[u8], file_name: &str) -> Result<Self, DocumentError> {
        if let Some(picture) = picture::format_of(bytes) {
            return Ok(picture);
        }
        let named = Self::from_file_name(file_name);
        match bytes {
            [] => Err(DocumentError::Empty),
            [b'P', b'K', 3, 4, ..] => flow::packaged_format(bytes),
            [0xd0, 0xcf, 0x11, 0xe0, ..] => flow::compound_format(bytes, named),
            _ if is_pdf(bytes, named) => Ok(Self::Pdf),
            _ => Self::of_text(&bytes[..bytes.len().min(SAMPLE)], named),
        }
    }

    fn of_text(sample: &[u8], named: Option<Self>) -> Result<Self, DocumentError> {
        let decoded = encoding::decode(sample).map(|(text, _)| text);
        let text = decoded.as_deref().unwrap_or_default().trim_start().to_ascii_lowercase();
        // RTF can hold pictures as raw bytes, and is then no text.
        if text.starts_with("{\\rtf") || sample.starts_with(b"{\\rtf") {
            return Ok(Self::Rtf);
        }
        match named {
            Some(Self::Pdf) if b"%PDF-".starts_with(sample) => Err(DocumentError::Truncated),
            // Taking a server's "Sign in" page as the contract would be a silent misreading.
            Some(format) if format.has_page_images() => Err(DocumentError::Misnamed(format)),
            Some(
                format @ (Self::Docx
                | Self::Pptx
                | Self::Xlsx
                | Self::Odt
                | Self::Odp
                | Self::Ods
                | Self::Epub),
            ) => Err(DocumentError::Misnamed(format)),
            Some(Self::Email) => Ok(Self::Email),
            // Mail can hold an attachment as raw bytes too.
            _ if decoded.is_err() && is_email(&String::from_utf8_lossy(sample).to_lowercase()) => {
                Ok(Self::Email)
            }
            Some(
                Self::Text | Self::Markdown | Self::Csv | Self::Code | Self::Html | Self::Captions,
            ) if decoded.is_err() => Err(DocumentError::NulInText),
            _ if decoded.is_err() => Err(DocumentError::Unsupported),
            Some(format @ (Self::Code | Self::Html)) => Ok(format),
            Some(Self::Captions) => Ok(Self::Captions),
            _ if flow::are_captions(&text) => Ok(Self::Captions),
            _ if is_html(&text) => Ok(Self::Html),
            Some(format @ (Self::Markdown | Self::Csv)) => Ok(format),
            _ if is_email(&text) => Ok(Self::Email),
            None if text.starts_with("#!") => Ok(Self::Code),
            None if text.starts_with("# ") => Ok(Self::Markdown),
            _ => Ok(Self::Text),
        }
    }
}

/// Notes about PDF may quote its header, so a late one counts only in a file that could be one.
fn is_pdf(bytes: &[u8], named: Option<Format>) -> bool {
    let head = &bytes[..bytes.len().min(PDF_HEADER_WITHIN)];
    let Some(header) = head.windows(5).position(|window| window == b"%PDF-") else { return false };
    let tail = &bytes[bytes.len().saturating_sub(PDF_HEADER_WITHIN)..];
    header == 0
        || named == Some(Format::Pdf)
        || named.is_none() && tail.windows(9).any(|window| window == b"startxref")
}

fn is_html(text: &str) -> bool {
    let after_prologue =
        (text.starts_with("<?xml") || text.starts_with("<!--")) && text.contains("<html");
    after_prologue
        || ["<!doctype html", "<html", "<head", "<body"].iter().any(|tag| text.starts_with(tag))
}

/// A memo can start with "From:" too, but only mail has a mail program's headers.
fn is_email(text: &str) -> bool {
    let headers = text.lines().take_while(|line| !line.is_empty());
    let names: Vec<&str> = headers.filter_map(|line| Some(line.split_once(':')?.0)).collect();
    names.contains(&"from")
        && ["mime-version", "message-id", "received", "content-type"]
            .iter()
            .any(|name| names.contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_finds_its_own_row_and_reads_back_from_its_name() {
        for (format, name, ..) in FORMATS {
            assert_eq!(format.name(), name);
            assert_eq!(Format::from_name(name), Some(format));
        }
    }

    #[test]
    fn content_decides_and_the_name_only_tells_kinds_of_text_apart() {
        let cases: [(&[u8], &str, Format); 9] = [
            (b"%PDF-1.7\n", "notes.txt", Format::Pdf),
            (b"\r\n%PDF-1.7\n", "A.PDF", Format::Pdf),
            (b"A PDF starts with %PDF-1.7.", "notes.md", Format::Markdown),
            (b"{\\rtf1 Hello}", "letter.doc", Format::Rtf),
            (b"\xef\xbb\xbf <!DOCTYPE HTML><p>Hi", "report.xls", Format::Html),
            (b"From: a@example.org\nMIME-Version: 1.0\n\nHi", "saved", Format::Email),
            (b"From: Legal\nTo: All staff\n\nHi", "memo.txt", Format::Text),
            (b"a,b\n1,2", "DATA.CSV", Format::Csv),
            (b"fn main() {}", "main.RS", Format::Code),
        ];
        for (bytes, name, format) in cases {
            assert_eq!(Format::detect(bytes, name), Ok(format), "{name}");
        }
    }

    #[test]
    fn what_is_no_document_is_refused_with_its_cause() {
        let program =
            [&b"\x7fELF\x02\x01\x01"[..], &[0; 9], b"\x03\0\x3e\0\x01", &[0; 43]].concat();
        let cases: [(&[u8], &str, DocumentError); 8] = [
            (b"", "a.pdf", DocumentError::Empty),
            (b"%PD", "a.pdf", DocumentError::Truncated),
            (b"<html>Sign in</html>", "a.pdf", DocumentError::Misnamed(Format::Pdf)),
            (&program, "a.out", DocumentError::Unsupported),
            (&program, "a.txt", DocumentError::NulInText),
            (b"Item,Amount\nRe\0nt,950\n", "a.csv", DocumentError::NulInText),
            (b"\xd0\xcf\x11\xe0\xa1\xb1", "a.doc", DocumentError::Truncated),
            (b"PK\x03\x04\x14\0", "a.docx", DocumentError::Truncated),
        ];
        for (bytes, name, error) in cases {
            assert_eq!(Format::detect(bytes, name), Err(error), "{name}");
        }
    }
}
