//! Saved e-mail: who wrote to whom, the body, and each attachment that Carrel can read.

use std::{borrow::Cow, collections::HashSet};

use mail_parser::{
    Address, Encoding, HeaderName, Message, MessageParser, MessagePart, MimeHeaders, PartType,
    parsers::MessageStream,
};

use super::{
    Result,
    inline_parts::{InlineParts, content_ids},
    outline::{Kind, Outline},
    text,
};
use crate::{DocumentError, encoding, extract::Reading};

pub(super) fn read(bytes: &[u8], outline: &mut Outline, reading: &mut Reading) -> Result<()> {
    // The parser takes anything for a header, so mail that an editor saved anew would lose its text.
    let is_mail = |message: &Message| {
        let mut names = message.headers().iter().map(|header| &header.name);
        bytes.first().is_some_and(u8::is_ascii)
            && bytes.contains(&b'\n')
            && names.any(|it| !matches!(it, HeaderName::Other(_)))
    };
    let message = MessageParser::default().parse(bytes.trim_ascii_start());
    let message = message.filter(is_mail).ok_or(DocumentError::NoMailHeaders)?;

    let people = |list: Option<&Address>| {
        let each = list.into_iter().flat_map(Address::iter);
        let each =
            each.map(|it| person(it.name().unwrap_or_default(), it.address().unwrap_or_default()));
        each.collect::<Vec<_>>().join(", ")
    };
    let fields = [
        ("From", people(message.from())),
        ("To", people(message.to())),
        ("Cc", people(message.cc())),
        ("Bcc", people(message.bcc())),
        ("Date", message.date().map(mail_parser::DateTime::to_rfc822).unwrap_or_default()),
    ];
    write_envelope(message.subject().unwrap_or_default(), &fields, outline);
    read_parts(&message, outline, reading)
}

pub(super) fn person(name: &str, address: &str) -> String {
    match (name, address) {
        ("", only) | (only, "") => only.to_owned(),
        _ if name.trim_matches('\'') == address => address.to_owned(),
        _ => format!("{name} <{address}>"),
    }
}

pub(super) fn write_envelope(subject: &str, fields: &[(&str, String)], outline: &mut Outline) {
    outline.block(Kind::Heading(1), subject);
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_empty()) {
        outline.block(Kind::Item, &format!("{name}: {value}"));
    }
}

/// The body with the pictures that it shows, then the attachments.
pub(super) fn read_parts(
    message: &Message,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let bodies = message.html_bodies().filter_map(MessagePart::text_contents);
    let named: HashSet<&str> = bodies.flat_map(content_ids).collect();
    let (mut inline, mut attachments) = (InlineParts::default(), Vec::new());
    for part in message.attachments() {
        let (id, location) = (part.content_id(), part.content_location());
        let is_attached = part.content_disposition().is_some_and(|how| how.is_attachment());
        let is_inline =
            id.is_some_and(|id| named.contains(id)) || id.or(location).is_some() && !is_attached;
        let kind = part.content_type().map(|it| (it.ctype(), it.subtype().unwrap_or_default()));
        match kind.unwrap_or_default() {
            (_, subtype) if subtype.ends_with("-signature") => {}
            (kind @ ("image" | "font"), _) | (kind, "css") if is_inline => {
                inline.add(part.contents().to_vec(), kind == "image", id, location);
            }
            _ => attachments.push(part),
        }
    }
    // Where a message has both, the HTML is what the reader saw, and keeps its tables.
    for part in message.html_bodies() {
        match &part.body {
            PartType::Html(body) => {
                inline.read_html(&mended(body, message, part, reading), outline, reading)
            }
            PartType::Text(body) => {
                text::read(&text::plain(&mended(body, message, part, reading)), outline)
            }
            _ => {}
        }
    }
    inline.read_rest(outline, reading);
    for part in attachments {
        let unnamed = match &part.body {
            PartType::Message(_) => "message.eml",
            PartType::Html(_) => "attachment.html",
            _ => "attachment",
        };
        let name = part.attachment_name().unwrap_or(unnamed);
        attach(name, as_sent(message, part).into_owned(), outline, reading)?;
    }
    Ok(())
}

/// Adds the pages of a file that the document holds.
pub(super) fn attach(
    name: &str,
    file: Vec<u8>,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    reading.attached(name, file).into_iter().for_each(|page| outline.page(page));
    outline.allowance().check()
}

/// The parser decodes whatever is labelled as text, but a mail program labels a file's encoding
/// by guessing, or not at all.
fn as_sent<'a>(message: &'a Message, part: &'a MessagePart) -> Cow<'a, [u8]> {
    let sent = message.raw_message.get(part.offset_body as usize..part.offset_end as usize);
    let Some(sent) = sent.filter(|_| part.is_text()) else { return part.contents().into() };
    match part.encoding {
        Encoding::None => sent.into(),
        Encoding::Base64 => MessageStream::new(sent).decode_base64_mime(b"").1,
        Encoding::QuotedPrintable => MessageStream::new(sent).decode_quoted_printable_mime(b"").1,
    }
}

/// A body that doesn't fit the encoding that it states, or states none, has its encoding guessed.
fn mended<'a>(
    body: &'a str,
    message: &Message,
    part: &MessagePart,
    reading: &mut Reading,
) -> Cow<'a, str> {
    if body.contains(char::REPLACEMENT_CHARACTER)
        && let Ok(text) = encoding::read(&as_sent(message, part), reading)
    {
        return text.into_owned().into();
    }
    body.into()
}
