//! The `tesseract` program. The picture goes in and the words come out through pipes alone.

use std::{
    cell::OnceCell,
    env,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
    thread,
};

use image::GrayImage;

use super::{Ocr, OcrError, Word};

const PROGRAM: &str = "tesseract";
/// Such as `eng+deu`. By default, the languages that are installed.
const LANGUAGES_VARIABLE: &str = "CARREL_OCR_LANGUAGES";
/// Each language adds to the time of every page, and one package installs them all.
const MOST_LANGUAGES: usize = 6;
/// Out of 100. Below it, a line is a photograph's texture or another language's script.
const LEAST_CONFIDENCE: f32 = 50.0;
/// A word below this is kept, and marked.
const DOUBTFUL: f32 = 60.0;
const SURE: f32 = 80.0;

#[derive(Default)]
pub(crate) struct Tesseract {
    installed: OnceCell<Vec<String>>,
}

impl Ocr for Tesseract {
    fn recognize(&self, image: &GrayImage) -> Result<Vec<Vec<Word>>, OcrError> {
        let installed = self.installed.get_or_init(installed_languages);
        let languages = choose(installed, env::var(LANGUAGES_VARIABLE).ok().as_deref());
        if languages.is_empty() {
            return Err(OcrError::Missing);
        }
        let upright = run(image, &languages, "3").and_then(|table| parse(&table));
        // Finding which way up a page is takes as long as reading it, so it is a second try.
        if upright == Err(OcrError::Illegible) && installed.iter().any(|name| name == "osd") {
            return parse(&run(image, &languages, "1")?);
        }
        upright
    }
}

pub(crate) fn is_available() -> bool {
    !choose(&installed_languages(), env::var(LANGUAGES_VARIABLE).ok().as_deref()).is_empty()
}

/// What the sandbox must leave readable, wherever Tesseract is installed.
pub(crate) fn files() -> Vec<PathBuf> {
    let folders = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
    let program = folders.iter().find_map(|folder| folder.join(PROGRAM).canonicalize().ok());
    let prefix =
        program.as_ref().and_then(|it| it.parent()?.parent()).filter(|it| !it.starts_with("/usr"));
    let parts = prefix.map(|prefix| ["lib", "share/tessdata"].map(|part| prefix.join(part)));
    let languages = env::var_os("TESSDATA_PREFIX").map(PathBuf::from);
    parts.into_iter().flatten().chain(program).chain(languages).collect()
}

fn installed_languages() -> Vec<String> {
    let listing = Command::new(PROGRAM).arg("--list-langs").stdin(Stdio::null()).output();
    let listing = listing.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&listing).lines().skip(1).map(str::to_owned).collect()
}

fn choose(installed: &[String], wanted: Option<&str>) -> String {
    let mut languages: Vec<&str> = installed.iter().map(String::as_str).collect();
    let named: Vec<&str> =
        wanted.unwrap_or_default().split('+').filter(|name| languages.contains(name)).collect();
    if !named.is_empty() {
        return named.join("+");
    }
    languages.retain(|name| !matches!(*name, "osd" | "equ" | "snum") && !name.contains('/'));
    languages.sort_by_key(|name| *name != "eng");
    languages.truncate(MOST_LANGUAGES);
    languages.join("+")
}

fn run(image: &GrayImage, languages: &str, segmentation: &str) -> Result<String, OcrError> {
    let mut child = Command::new(PROGRAM)
        .args(["stdin", "stdout", "-l", languages, "--psm", segmentation])
        .args(["-c", "tessedit_create_tsv=1"])
        // Its threads spend more time waiting for each other than they save.
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .map_err(|_| OcrError::Missing)?;
    let mut input = child.stdin.take().ok_or(OcrError::Failed)?;
    let output = thread::scope(|scope| {
        // Always our own pixels: Tesseract takes input that is no image as a list of files to open.
        scope.spawn(move || {
            write!(input, "P5\n{} {}\n255\n", image.width(), image.height())?;
            input.write_all(image.as_raw())
        });
        child.wait_with_output()
    });
    let output = output.ok().filter(|output| output.status.success()).ok_or(OcrError::Failed)?;
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Reads Tesseract's table, in which a row of level 4 starts a line and those of level 5 are words.
fn parse(table: &str) -> Result<Vec<Vec<Word>>, OcrError> {
    let mut lines: Vec<Vec<(Word, f32)>> = Vec::new();
    for row in table.lines() {
        match row.split('\t').collect::<Vec<_>>()[..] {
            ["4", ..] => lines.push(Vec::new()),
            ["5", _, _, _, _, _, left, top, width, height, confidence, text]
                if !text.trim().is_empty() =>
            {
                let [left, top, width, height, confidence] = [left, top, width, height, confidence]
                    .map(|number| number.parse().unwrap_or(0.0));
                let word = Word {
                    text: text.to_owned(),
                    edges: [left, top, left + width, top + height],
                    is_doubtful: confidence < DOUBTFUL,
                };
                // A speck or a table's rule comes back as a doubtful ":" or "|".
                if confidence >= SURE || text.contains(char::is_alphanumeric) {
                    lines.last_mut().ok_or(OcrError::Failed)?.push((word, confidence));
                }
            }
            _ => {}
        }
    }
    let count = |lines: &[Vec<_>]| lines.iter().map(Vec::len).sum::<usize>();
    let seen = count(&lines);
    lines.retain(|line| {
        let confidence: f32 = line.iter().map(|(_, confidence)| confidence).sum();
        confidence > LEAST_CONFIDENCE * line.len() as f32
    });
    if count(&lines) * 2 < seen {
        return Err(OcrError::Illegible);
    }
    Ok(lines.into_iter().map(|line| line.into_iter().map(|(word, _)| word).collect()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(lines: &[&[(&str, u8)]]) -> String {
        let word = |(text, confidence): &(&str, u8)| {
            format!("5\t1\t1\t1\t1\t1\t10\t20\t30\t40\t{confidence}\t{text}\n")
        };
        lines
            .iter()
            .map(|line| format!("4\t1\n{}", line.iter().map(word).collect::<String>()))
            .collect()
    }

    #[test]
    fn a_doubtful_line_is_dropped_and_a_doubtful_page_is_illegible() {
        let lines =
            parse(&table(&[&[("Rent", 95), (":", 60), ("due", 40)], &[("ll", 12)]])).unwrap();
        assert_eq!(lines.len(), 1);
        assert!(!lines[0][0].is_doubtful);
        assert_eq!(
            lines[0][1],
            Word { text: "due".into(), edges: [10.0, 20.0, 40.0, 60.0], is_doubtful: true }
        );

        let noise = table(&[&[("12", 90)], &[("RiH", 20), ("zB", 31)]]);
        assert_eq!(parse(&noise), Err(OcrError::Illegible));
    }

    #[test]
    fn installed_languages_are_used_unless_some_of_them_are_named() {
        let installed = ["deu", "eng", "osd", "script/Latin"].map(String::from);
        assert_eq!(choose(&installed, None), "eng+deu");
        assert_eq!(choose(&installed, Some("deu+xyz")), "deu");
        assert_eq!(choose(&installed[2..], None), "");
    }
}
