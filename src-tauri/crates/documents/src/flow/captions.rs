//! A recording's captions (WebVTT, SubRip and SubViewer), read as the speech that they hold.

use std::collections::HashMap;

use carrel_text::Position;

use super::{
    html,
    outline::{Kind, Outline},
    text,
};
use crate::print::writing;

/// In seconds. After a whole sentence, a longer silence starts a paragraph.
const PAUSE: f64 = 2.0;
/// The same for captions with no punctuation.
const LONG_PAUSE: f64 = 10.0;
/// In bytes. A paragraph this long ends with its next sentence.
const PARAGRAPH: usize = 700;
/// How many lines of rolling captions a screen shows.
const SCREEN: usize = 4;
const LONGEST_NAME: usize = 60;

struct Line {
    speaker: Option<String>,
    /// It starts with a sign that someone else speaks.
    is_turn: bool,
    words: Vec<String>,
}

struct Cue {
    start: f64,
    end: f64,
    lines: Vec<Line>,
}

impl Cue {
    fn words(&self, first_line: usize) -> impl Iterator<Item = &String> {
        self.lines[first_line..].iter().flat_map(|line| &line.words)
    }
}

/// Whether a file starts as captions do.
pub(crate) fn are_captions(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let first = lines.next().unwrap_or_default().trim();
    first.get(..6).is_some_and(|word| word.eq_ignore_ascii_case("webvtt"))
        || first.parse::<u32>().is_ok() && lines.next().and_then(times).is_some()
}

pub(super) fn read(file: &str, outline: &mut Outline) {
    let mut cues = cues(file);
    if cues.is_empty() {
        return text::read(file, outline);
    }
    name_speakers(&mut cues);
    unroll(&mut cues);
    let mut speaker = None;
    let (mut last_word, mut last_end, mut length) = ("", 0.0, 0);
    for cue in &cues {
        for line in cue.lines.iter().filter(|line| !line.words.is_empty()) {
            let (pause, is_whole) = (cue.start - last_end, writing::ends_sentence(last_word));
            let is_turn =
                if line.speaker.is_some() { line.speaker != speaker } else { line.is_turn };
            let starts = length == 0
                || is_turn
                || is_whole && (pause > PAUSE || length > PARAGRAPH)
                || pause > LONG_PAUSE && !line.words[0].starts_with(char::is_lowercase);
            let said = line.words.join(" ");
            if starts {
                // A few spoken words would pass for a title if they were a paragraph.
                outline.start(Kind::Item);
                (speaker, length) = (line.speaker.clone(), 0);
            } else if !writing::joins_without_space(last_word, &said) {
                outline.text(" ");
            }
            outline.landmark(Position::Seconds(cue.start as u32));
            if let Some(name) = line.speaker.as_ref().filter(|_| starts) {
                outline.text(&format!("{name}: "));
            }
            outline.text(&said);
            length += said.len();
            (last_word, last_end) = (line.words.last().map_or("", |word| word), cue.end);
        }
    }
}

fn cues(file: &str) -> Vec<Cue> {
    let mut cues: Vec<Cue> = Vec::new();
    let lines: Vec<&str> = file.lines().map(str::trim).collect();
    let mut in_cue = false;
    let mut voice = None;
    for (at, line) in lines.iter().enumerate() {
        let after_blank = at == 0 || lines[at - 1].is_empty();
        let before_times = lines.get(at + 1).is_some_and(|next| times(next).is_some());
        let is_name = before_times && (after_blank || line.parse::<u32>().is_ok());
        let is_setting = matches!(line.split(' ').next(), Some("NOTE" | "STYLE" | "REGION"));
        if let Some((start, end)) = times(line) {
            cues.push(Cue { start, end, lines: Vec::new() });
            // Webex puts the speaker into the cue's name: `7 "Ann Lee" (1024)`.
            let name =
                at.checked_sub(1).filter(|&above| lines[above].starts_with(char::is_numeric));
            let name = name.and_then(|above| lines[above].split('"').nth(1));
            (in_cue, voice) = (true, name.filter(|it| it.len() <= LONGEST_NAME).map(str::to_owned));
        } else if after_blank && is_setting {
            in_cue = false;
        } else if let Some(cue) = cues.last_mut().filter(|_| in_cue && !is_name) {
            add_line(line, &mut voice, &mut cue.lines);
        }
    }
    cues.retain(|cue| !cue.lines.is_empty());
    cues
}

fn times(line: &str) -> Option<(f64, f64)> {
    let seconds = |stamp: &str| {
        let is_stamp =
            stamp.contains(':') && stamp.bytes().all(|it| b"0123456789:.,".contains(&it));
        let mut steps = is_stamp.then(|| stamp.split(':'))?;
        steps.try_fold(0.0, |sum, step| {
            Some(sum * 60.0 + step.replace(',', ".").parse::<f64>().ok()?)
        })
    };
    let (start, rest) = match line.split_once("-->") {
        Some(stamps) => stamps,
        None => line.split_once(',').filter(|(start, _)| start.contains('.'))?,
    };
    Some((seconds(start.trim())?, seconds(rest.split_whitespace().next()?)?))
}

/// `voice` is the speaker whom a `<v>` tag has named, which holds to the cue's end.
fn add_line(line: &str, voice: &mut Option<String>, lines: &mut Vec<Line>) {
    // Players take "{\an8}" for a place on the screen.
    let line = match line.strip_prefix("{\\").and_then(|rest| rest.split_once('}')) {
        Some((_, rest)) => rest,
        None => line,
    };
    let mut said = String::new();
    let mut end_part = |said: &mut String, voice: &Option<String>| {
        let text = html::unescape(&std::mem::take(said));
        let turn = [">>", "- ", "– "].iter().find_map(|sign| text.trim_start().strip_prefix(sign));
        let turn = turn.filter(|rest| !rest.starts_with(char::is_numeric));
        let words = Vec::from_iter(turn.unwrap_or(&text).split_whitespace().map(str::to_owned));
        if !words.is_empty() {
            lines.push(Line { speaker: voice.clone(), is_turn: turn.is_some(), words });
        }
    };
    let mut in_reading_aid = false;
    for (index, piece) in line.split('<').enumerate() {
        let Some((tag, rest)) = piece.split_once('>').filter(|(tag, _)| index > 0 && is_tag(tag))
        else {
            said.extend([if index > 0 { "&lt;" } else { "" }, piece]);
            continue;
        };
        match tag.split([' ', '.']).next() {
            Some("v") => {
                end_part(&mut said, voice);
                let name = tag.split_once(' ').map(|(_, name)| html::unescape(name.trim()));
                *voice = name.map(|name| name.chars().take(LONGEST_NAME).collect());
            }
            Some("br" | "br/") => said.push(' '),
            name => in_reading_aid = name == Some("rt"),
        }
        said.push_str(if in_reading_aid { "" } else { rest });
    }
    end_part(&mut said, voice);
}

/// Anything else between angle brackets was said: "if x < 5 and y > 2".
fn is_tag(tag: &str) -> bool {
    let name = tag.trim_matches('/').split([' ', '.']).next().unwrap_or_default();
    let known = ["v", "c", "i", "b", "u", "ruby", "rt", "lang", "font", "br"];
    known.iter().any(|it| name.eq_ignore_ascii_case(it))
        || name.contains(':') && name.bytes().all(|it| it == b':' || it.is_ascii_digit())
}

/// Zoom and SubRip have no tag for a speaker, and type "Ann Lee: " before each cue.
fn name_speakers(cues: &mut [Cue]) {
    let label = |line: &Line| {
        let last = line.words.iter().take(6).position(|word| word.ends_with(':'))?;
        let name = line.words[..=last].join(" ").trim_end_matches(':').to_owned();
        let could_be = line.speaker.is_none() && name.len() <= LONGEST_NAME;
        (could_be && last + 1 < line.words.len()).then_some((name, last + 1))
    };
    let mut counts = HashMap::new();
    for (name, _) in cues.iter().flat_map(|cue| &cue.lines).filter_map(label) {
        *counts.entry(name).or_insert(0) += 1;
    }
    let is_usual = counts.values().sum::<usize>() * 2 > cues.len();
    for cue in cues {
        for (at, line) in cue.lines.iter_mut().enumerate() {
            let Some((name, words)) = label(line) else { continue };
            let is_name = name.split(' ').all(|word| word.starts_with(char::is_uppercase));
            if is_name || at == 0 && (is_usual || counts[&name] > 1) {
                line.words.drain(..words);
                line.speaker = Some(name);
            }
        }
    }
}

/// Rolling captions show each line again as it moves up, or grow word by word. People repeat
/// themselves too, so repeats are taken out only where they are the file's habit.
fn unroll(cues: &mut [Cue]) {
    let repeated = |pair: &[Cue]| {
        let (last, cue) = (&pair[0], &pair[1]);
        let voices = [last.lines.last(), cue.lines.first()].map(|it| it?.speaker.as_ref());
        let has_other_voice =
            matches!(voices, [Some(a), Some(b)] if a != b) && last.lines.len() == 1;
        let mut firsts = last.lines.len().saturating_sub(SCREEN)..last.lines.len();
        let shared = firsts.find_map(|first| {
            let count = last.words(first).count();
            last.words(first).eq(cue.words(0).take(count)).then_some(count)
        });
        shared.filter(|_| !has_other_voice && cue.start - last.end < PAUSE).unwrap_or(0)
    };
    let repeats: Vec<usize> = cues.windows(2).map(repeated).collect();
    let grows = |&(&count, cue): &(&usize, &Cue)| count > 0 && count < cue.words(0).count();
    let growing = repeats.iter().zip(&cues[1..]).filter(grows).count();
    if growing == 0 || growing * 4 < repeats.len() {
        return;
    }
    for (mut count, cue) in repeats.into_iter().zip(&mut cues[1..]) {
        for line in &mut cue.lines {
            let taken = line.words.drain(..count.min(line.words.len())).count();
            line.is_turn &= taken == 0;
            count -= taken;
        }
    }
}

#[cfg(test)]
mod tests {
    use carrel_text::Position;

    use crate::{
        Format, Page,
        testing::{read, texts},
    };

    /// A cue every three seconds.
    fn vtt(cues: &[&str]) -> String {
        let stamp = |at: usize| format!("{:02}:{:02}.000", at * 3 / 60, at * 3 % 60);
        let cue = |(at, text)| {
            format!("id-{at}\n{} --> {} align:start\n{text}\n\n", stamp(at), stamp(at + 1))
        };
        format!("WEBVTT\n\nNOTE by hand\n\n{}", String::from_iter(cues.iter().enumerate().map(cue)))
    }

    #[track_caller]
    fn check(cues: &[&str], expected: &str) {
        assert_eq!(texts(&read(vtt(cues), "saved").unwrap()), [expected]);
    }

    fn landmarks(page: &Page) -> Vec<(&str, Position)> {
        let each = page.structure.landmarks.iter();
        each.map(|it| (page.text[it.at..].split(' ').next().unwrap(), it.position)).collect()
    }

    #[test]
    fn a_sentence_is_whole_across_cues_however_speakers_are_named() {
        let expected = "Ann Lee: We move the fair to July.\nBo: R&D is < 5 and > 2.";
        check(
            &[
                "<v Ann Lee>We move</v>",
                "<v.loud Ann Lee>the <i>fair</i>\nto July.",
                "<v Bo>R&amp;D is < 5 and > 2.",
            ],
            expected,
        );
        check(
            &["Ann Lee: We move", "Ann Lee: the fair to July.", "Bo: R&D is < 5 and > 2."],
            expected,
        );
        let webex = "WEBVTT\n\n1 \"Bo\" (7)\n00:01.000 --> 00:02.000\nYes.";
        assert_eq!(texts(&read(webex, "a.vtt").unwrap()), ["Bo: Yes."]);
        check(&["- Ready?\n- Yes, as", "follows: tea."], "Ready?\nYes, as follows: tea.");
    }

    #[test]
    fn rolling_captions_are_read_once_and_a_speakers_own_repeats_stay() {
        check(
            &[
                " \nwe<00:00:01.000><c> move</c>",
                "we move\n ",
                "we move\nthe fair",
                "the fair\nto July",
            ],
            "we move the fair to July",
        );
        check(&["We", "We move", "We move it."], "We move it.");
        check(&["No.", "No.", "Never."], "No. No. Never.");
    }

    #[test]
    fn subrip_has_its_times_as_landmarks_and_a_cue_that_is_a_number_keeps_it() {
        let file = "1\r\n00:00:01,500 --> 00:00:03,000\r\n{\\an8}It costs\r\n\r\n2\r\n01:02:03,000 --> 01:02:04,000\r\n300\r\n";
        let read = read(file, "a.srt").unwrap();
        assert_eq!(read.format, Format::Captions);
        assert_eq!(
            landmarks(&read.pages[0]),
            [("It", Position::Seconds(1)), ("300", Position::Seconds(3723))]
        );
    }

    #[test]
    fn each_section_of_a_long_speech_starts_with_its_time() {
        let cues = Vec::from_iter((0..300).map(|at| format!("cue{at} goes on and on")));
        let read = read(vtt(&Vec::from_iter(cues.iter().map(String::as_str))), "a.vtt").unwrap();
        assert!(
            read.pages.len() > 1 && read.pages.iter().all(|it| it.structure.landmarks[0].at == 0)
        );
        let last = landmarks(read.pages.last().unwrap()).pop();
        assert_eq!(last, Some(("cue299", Position::Seconds(897))));
    }
}
