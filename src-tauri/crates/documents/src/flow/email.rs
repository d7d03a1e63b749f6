//! Saved e-mail: who wrote to whom, the body, and each attachment that Carrel can read.

use mail_parser::{
    Address, HeaderName, Message, MessageParser, MessagePart, MimeHeaders, PartType,
};

use super::{
    Result, html,
    outline::{Kind, Outline},
    text,
};
use crate::{DocumentError, extract::Reading};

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

    outline.block(Kind::Heading(1), message.subject().unwrap_or_default());
    write_envelope(&message, outline);
    // Where a message has both, the HTML is what the reader saw, and keeps its tables.
    for part in message.html_bodies() {
        match &part.body {
            PartType::Html(body) => html::read(body, outline, reading),
            PartType::Text(body) => text::read(&text::plain(body), outline),
            _ => {}
        }
    }
    for part in message.attachments().filter(|part| !is_decoration(part)) {
        let name = part.attachment_name().unwrap_or(if part.is_message() {
            "message.eml"
        } else {
            "attachment"
        });
        reading
            .attached(name, part.contents().to_vec())
            .into_iter()
            .for_each(|it| outline.page(it));
        outline.allowance().check()?;
    }
    Ok(())
}

fn write_envelope(message: &Message, outline: &mut Outline) {
    let people = |list: &Address| {
        let each = list.iter().map(|person| match (person.name(), person.address()) {
            (Some(name), Some(address)) => format!("{name} <{address}>"),
            (name, address) => name.or(address).unwrap_or_default().to_owned(),
        });
        each.collect::<Vec<_>>().join(", ")
    };
    let fields = [
        ("From", message.from().map(people)),
        ("To", message.to().map(people)),
        ("Cc", message.cc().map(people)),
        ("Bcc", message.bcc().map(people)),
        ("Date", message.date().map(mail_parser::DateTime::to_rfc822)),
    ];
    for (name, value) in fields {
        if let Some(value) = value {
            outline.block(Kind::Item, &format!("{name}: {value}"));
        }
    }
}

/// A logo or a style sheet that the body uses, or a signature's certificate.
fn is_decoration(part: &MessagePart) -> bool {
    let is_attached = part.content_disposition().is_some_and(|how| how.is_attachment());
    let is_used = part.content_id().or(part.content_location()).is_some() && !is_attached;
    part.content_type().is_some_and(|kind| {
        let subtype = kind.subtype().unwrap_or_default();
        subtype.ends_with("-signature")
            || is_used && (matches!(kind.ctype(), "image" | "font") || subtype == "css")
    })
}
