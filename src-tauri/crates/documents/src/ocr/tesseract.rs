//! The `tesseract` program. The picture goes in and the words come out through pipes alone.

use std::{
    cell::{OnceCell, RefCell},
    env,
    io::Write,
    path::PathBuf,
    process::{Command, Stdio},
    thread,
};

use image::GrayImage;

use super::{
    Language, Line, Ocr, OcrError, Word,
    languages::{self, Languages},
};

const PROGRAM: &str = "tesseract";
/// Such as `eng+deu`. By default, each document's own.
const LANGUAGES_VARIABLE: &str = "CARREL_OCR_LANGUAGES";
/// Out of 100. A word below this is kept, and marked.
const DOUBTFUL: f32 = 60.0;
const SURE: f32 = 80.0;
/// A page of which less is sure may be in another script.
const SURE_OF_SCRIPT: f32 = 0.8;
const LEAST_SCRIPT_CONFIDENCE: f32 = 1.0;
/// Two lines of Arabic give about 2, and two of Cyrillic 10.
const LEAST_ORIENTATION_CONFIDENCE: f32 = 1.5;

// Its ways to part a page.
const SCRIPT_ONLY: &str = "0";
const COLUMNS: &str = "3";
const ONE_BLOCK: &str = "6";

/// It keeps to a document's language once it has found it.
#[derive(Default)]
pub(crate) struct Tesseract {
    languages: OnceCell<RefCell<Languages>>,
}

impl Tesseract {
    /// As if no other data were installed.
    #[cfg(test)]
    pub fn with_only(installed: &[&str]) -> Self {
        let installed = installed.iter().map(|&name| name.to_owned()).collect();
        Self { languages: RefCell::new(Languages::new(installed, None)).into() }
    }

    fn languages(&self) -> &RefCell<Languages> {
        self.languages.get_or_init(|| {
            let named = env::var(LANGUAGES_VARIABLE).ok();
            RefCell::new(Languages::new(installed_languages(), named.as_deref()))
        })
    }

    fn read(&self, image: &GrayImage, segmentation: &str) -> Result<Vec<Line>, OcrError> {
        let languages = self.languages().borrow().in_use();
        parse(&run(image, &languages, segmentation, "tessedit_create_tsv=1")?)
    }
}

impl Ocr for Tesseract {
    fn another(&self) -> Box<dyn Ocr> {
        Box::new(Self { languages: self.languages().clone().into() })
    }

    fn is_installed(&self) -> bool {
        !self.languages().borrow().in_use().is_empty()
    }

    fn recognize(&self, image: &GrayImage) -> Result<Vec<Line>, OcrError> {
        self.read(image, COLUMNS)
    }

    fn recognize_rows(&self, image: &GrayImage) -> Result<Vec<Line>, OcrError> {
        self.read(image, ONE_BLOCK)
    }

    fn check_language(&self, image: &GrayImage, lines: &[Line]) -> Language {
        let mut languages = self.languages().borrow_mut();
        let sure = super::sure_share(lines);
        if sure < SURE_OF_SCRIPT
            && let Ok(report) = run(image, "osd", SCRIPT_ONLY, "min_characters_to_try=20")
            && let Some(script) = script(&report)
        {
            let verdict = languages.turn_to_script(script);
            if verdict != Language::Right {
                return verdict;
            }
        }
        let words = lines.iter().flatten().map(|word| &*word.text);
        // Misread words look like some language or other.
        languages.turn_to(&if sure > 0.5 { languages::of(words) } else { Vec::new() })
    }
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

/// Such as "Cyrillic", from what the `osd` data makes of a few lines of print. It names the script
/// for the way up that it prefers, and blurred Latin letters on their heads pass for Arabic. So the
/// guess counts only if the way up is plain too.
fn script(report: &str) -> Option<&str> {
    let field = |name: &str| report.lines().find_map(|line| Some(line.strip_prefix(name)?.trim()));
    let confidence = |name: &str| field(name)?.parse::<f32>().ok();
    let is_plain = confidence("Script confidence:")? >= LEAST_SCRIPT_CONFIDENCE
        && confidence("Orientation confidence:")? >= LEAST_ORIENTATION_CONFIDENCE;
    field("Script:").filter(|_| is_plain)
}

fn run(
    image: &GrayImage,
    languages: &str,
    segmentation: &str,
    setting: &str,
) -> Result<String, OcrError> {
    let mut child = Command::new(PROGRAM)
        .args(["stdin", "stdout", "-l", languages, "--psm", segmentation, "-c", setting])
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
fn parse(table: &str) -> Result<Vec<Line>, OcrError> {
    let mut lines: Vec<Line> = Vec::new();
    for row in table.lines() {
        match row.split('\t').collect::<Vec<_>>()[..] {
            ["4", ..] => lines.push(Vec::new()),
            ["5", _, _, _, _, _, left, top, width, height, confidence, text]
                if !text.trim().is_empty() =>
            {
                let [left, top, width, height, confidence] = [left, top, width, height, confidence]
                    .map(|number| number.parse::<f32>().unwrap_or(0.0));
                // A wrong digit makes another number, where a wrong letter seldom makes a word.
                let is_figure = text.contains(|c: char| c.is_ascii_digit());
                let word = Word {
                    text: text.to_owned(),
                    edges: [left, top, left + width, top + height],
                    is_doubtful: confidence < if is_figure { SURE } else { DOUBTFUL },
                };
                // A speck or a table's rule comes back as a doubtful ":" or "|".
                let is_speck = text.chars().count() < 3 && !text.contains(char::is_alphanumeric);
                if confidence >= SURE || !is_speck {
                    lines.last_mut().ok_or(OcrError::Failed)?.push(word);
                }
            }
            _ => {}
        }
    }
    lines.retain(|line| !line.is_empty());
    Ok(lines)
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
    fn a_script_counts_only_if_the_way_up_is_plain() {
        let report = |way_up: f32| {
            format!("Orientation confidence: {way_up}\nScript: Arabic\nScript confidence: 3.33\n")
        };
        assert_eq!(script(&report(0.7)), None);
        assert_eq!(script(&report(2.2)), Some("Arabic"));
    }

    #[test]
    fn a_figure_is_doubted_sooner_than_a_word_and_a_smudge_is_kept() {
        let lines = parse(&table(&[&[("Rent", 70), ("950", 70), ("@®%", 40)]])).unwrap();
        assert_eq!(Vec::from_iter(lines[0].iter().map(|it| it.is_doubtful)), [false, true, true]);
    }

    #[test]
    fn a_doubtful_line_is_kept_and_marked_and_a_speck_is_not_a_word() {
        let lines =
            parse(&table(&[&[("Rent", 95), (":", 60), ("due", 40)], &[("ll", 12)]])).unwrap();
        let words = lines.iter().flatten().map(|word| (&*word.text, word.is_doubtful));
        assert_eq!(Vec::from_iter(words), [("Rent", false), ("due", true), ("ll", true)]);
        assert_eq!(lines[1][0].edges, [10.0, 20.0, 40.0, 60.0]);
    }
}
