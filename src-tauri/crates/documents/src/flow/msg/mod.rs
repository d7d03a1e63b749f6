//! Outlook's saved messages. They read as the same mail would in an EML file.

mod properties;
mod rich_text;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use mail_parser::{DateTime, Message, MessageParser};

use self::properties::{OBJECT, Properties};
use super::{
    Result,
    compound::Compound,
    email,
    inline_parts::{InlineParts, content_ids},
    outline::Outline,
    rtf, text,
};
use crate::extract::Reading;

const CLASS: u16 = 0x001a;
const SUBJECT: [u16; 2] = [0x0037, 0x0e1d];
const HEADERS: u16 = 0x007d;
/// When it was sent, or else received.
const TIMES: [u16; 2] = [0x0039, 0x0e06];
/// The name and the addresses of the person for whom it was sent, and of the one who sent it.
const SENDERS: [(u16, [u16; 2]); 2] = [(0x0042, [0x5d02, 0x0065]), (0x0c1a, [0x5d01, 0x0c1f])];
const PLAIN_BODY: u16 = 0x1000;
const RICH_BODY: u16 = 0x1009;
const HTML_BODY: u16 = 0x1013;

const NAME: u16 = 0x3001;
const RECIPIENT_KIND: u16 = 0x0c15;
const RECIPIENT_ADDRESSES: [u16; 2] = [0x39fe, 0x3003];
/// To, Cc and Bcc, as Outlook's lists show them.
const RECIPIENT_NAMES: [u16; 3] = [0x0e04, 0x0e03, 0x0e02];

const CONTENT: u16 = 0x3701;
const FILE_NAMES: [u16; 3] = [0x3707, 0x3704, NAME];
const CONTENT_ID: u16 = 0x3712;
const IS_HIDDEN: u16 = 0x7ffe;

const MEETING_PLACE: u32 = 0x8208;
const MEETING_START: u32 = 0x820d;
const MEETING_END: u32 = 0x820e;

pub(super) fn read(
    compound: &mut Compound,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<()> {
    let message = Properties::of_message(compound)?;
    write_envelope(compound, &message, outline)?;
    let class = message.text(compound, &[CLASS])?.to_ascii_lowercase();
    if ["ipm.contact", "ipm.distlist", "ipm.task"].iter().any(|kind| class.starts_with(kind)) {
        outline.unread();
        reading.warn("Only the name and notes of an Outlook contact or task are read. Print it to a PDF and add that.");
    }
    let attachments = compound.folders("__attach_version1.0_");

    // Signed mail is kept whole, as it was sent, so that its signature stays true.
    if let ([only], true) = (&attachments[..], class.ends_with("multipartsigned")) {
        let signed = message.child(compound, only)?.bytes(compound, CONTENT)?;
        if let Some(signed) = MessageParser::default().parse(&signed) {
            return email::read_parts(&signed, outline, reading);
        }
    }

    let body = body(compound, &message, outline, reading)?;
    let named: HashSet<&str> = match &body {
        Body::Html(page) => content_ids(page).collect(),
        _ => HashSet::new(),
    };
    let (mut inline, mut files) = (InlineParts::default(), Vec::new());
    for folder in &attachments {
        let attachment = message.child(compound, folder)?;
        let name = attachment.text(compound, &FILE_NAMES)?;
        let name = if name.is_empty() { "attachment".into() } else { name };
        let object = attachment.path(CONTENT, OBJECT);
        let file = match compound.has(&object) {
            true => compound.object(&object)?.map(|(_, file)| file),
            false => Some(attachment.bytes(compound, CONTENT)?).filter(|file| !file.is_empty()),
        };
        let id = attachment.text(compound, &[CONTENT_ID])?;
        let is_in_body =
            named.contains(&*id) || attachment.number(IS_HIDDEN).is_some_and(|flag| flag & 1 != 0);
        match file {
            Some(file) if is_in_body && image::guess_format(&file).is_ok() => {
                inline.add(file, true, Some(&id), None)
            }
            Some(file) => files.push((name, file)),
            None => {
                outline.unread();
                reading.warn(format!(
                    "The attachment {name} is empty, a link or an object of another program, and was not read."
                ));
            }
        }
    }
    match body {
        Body::Html(page) => inline.read_html(&page, outline, reading),
        Body::Rich(rich) => rtf::read(&rich, outline, reading)?,
        Body::Plain(plain) => text::read(&text::plain(&plain), outline),
    }
    inline.read_rest(outline, reading);
    files.into_iter().try_for_each(|(name, file)| email::attach(&name, file, outline, reading))
}

fn write_envelope(
    compound: &mut Compound,
    message: &Properties,
    outline: &mut Outline,
) -> Result<()> {
    // Only the headers that it came with have the sender's time zone.
    let headers = message.text(compound, &[HEADERS])?;
    let headers = MessageParser::default().parse_headers(headers.as_bytes());
    let written = |time: i64| DateTime::from_timestamp(time).to_rfc822();
    let date = headers.as_ref().and_then(Message::date).map(DateTime::to_rfc822);
    let date = date.or_else(|| TIMES.into_iter().find_map(|id| message.time(id)).map(written));

    let mut from = String::new();
    for (name, addresses) in SENDERS {
        if from.is_empty() {
            from = person(compound, message, name, addresses)?;
        }
    }
    let [to, cc, bcc] = recipients(compound, message)?;
    let mut fields = vec![
        ("From", from),
        ("To", to),
        ("Cc", cc),
        ("Bcc", bcc),
        ("Date", date.unwrap_or_default()),
    ];
    for (label, number) in [("Starts", MEETING_START), ("Ends", MEETING_END)] {
        let time = properties::named(compound, number)?.and_then(|id| message.time(id));
        fields.extend(time.map(|time| (label, written(time))));
    }
    let place = properties::named(compound, MEETING_PLACE)?;
    fields.push(("Location", message.text(compound, place.as_slice())?));
    email::write_envelope(&message.text(compound, &SUBJECT)?, &fields, outline);
    Ok(())
}

fn person(
    compound: &mut Compound,
    of: &Properties,
    name: u16,
    addresses: [u16; 2],
) -> Result<String> {
    let address = of.text(compound, &addresses)?;
    // Exchange's own addresses, "/O=FIRM/OU=…", tell a reader nothing.
    let address = if address.starts_with('/') { "" } else { &address };
    Ok(email::person(&of.text(compound, &[name])?, address))
}

fn recipients(compound: &mut Compound, message: &Properties) -> Result<[String; 3]> {
    let mut lists = [const { String::new() }; 3];
    for folder in compound.folders("__recip_version1.0_") {
        let recipient = message.child(compound, &folder)?;
        let kind = recipient.number(RECIPIENT_KIND).map_or(1, |kind| kind as usize & 0xf);
        if let Some(list) = kind.checked_sub(1).and_then(|index| lists.get_mut(index)) {
            list.push_str(if list.is_empty() { "" } else { ", " });
            list.push_str(&person(compound, &recipient, NAME, RECIPIENT_ADDRESSES)?);
        }
    }
    for (list, names) in lists.iter_mut().zip(RECIPIENT_NAMES).filter(|(list, _)| list.is_empty()) {
        *list = message.text(compound, &[names])?;
    }
    Ok(lists)
}

enum Body {
    Html(String),
    Rich(Vec<u8>),
    Plain(String),
}

/// The richest form that the body has.
fn body(
    compound: &mut Compound,
    message: &Properties,
    outline: &mut Outline,
    reading: &mut Reading,
) -> Result<Body> {
    let page = message.body(compound, HTML_BODY, reading)?;
    if !page.is_empty() {
        return Ok(Body::Html(page));
    }
    let plain = message.body(compound, PLAIN_BODY, reading)?;
    let packed = message.bytes(compound, RICH_BODY)?;
    Ok(match rich_text::unpack(&packed) {
        Some(rich) if rich_text::is_made_from(&rich, "html") => {
            Body::Html(rtf::woven::html(&rich)?)
        }
        Some(rich) if plain.is_empty() || !rich_text::is_made_from(&rich, "text") => {
            Body::Rich(rich)
        }
        None if !packed.is_empty() => {
            outline.unread();
            reading
                .warn("This message's formatted text is damaged, so only its plain text was read.");
            Body::Plain(plain)
        }
        _ => Body::Plain(plain),
    })
}
