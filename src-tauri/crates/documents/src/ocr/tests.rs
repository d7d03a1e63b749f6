//! Pages are drawn from a PDF, spoiled as a camera or a scanner would, and read by the machine's OCR.

use image::{GrayImage, imageops};

use super::{Line, Ocr, OcrError, System, Word, level::straightened};
use crate::{
    Extraction, Page, Source,
    extract::{self, Reading},
    fixtures::{Pdf, show},
    picture,
    testing::{assert_sound, blocks, stretches},
};

const NOTICE: [&str; 3] = [
    "The harbour office will be closed for repairs",
    "from Monday, and boats may use the north",
    "quay at a charge of 15 pounds a day.",
];

/// The top left of a page, 300 by 130 points, at `pixels` to the point.
fn drawn(content: &str, pixels: f32) -> GrayImage {
    let pdf = Pdf::default().page(content).bytes();
    let page = extract::render(pdf, None, 1, (612.0 * pixels) as u32).unwrap();
    let page = image::load_from_memory(&page).unwrap();
    page.crop_imm(0, 0, (300.0 * pixels) as u32, (130.0 * pixels) as u32).into_luma8()
}

fn typed(lines: &[&str]) -> String {
    let line = |(text, at): (&&str, u8)| show(24.0, 40.0 + 16.0 * f32::from(at), 12.0, text);
    lines.iter().zip(0..).map(line).collect()
}

fn read_by(ocr: &dyn Ocr, image: &GrayImage) -> Extraction {
    let read = Reading::new(ocr, &|_| ()).extract(picture::png(image).unwrap(), "", None).unwrap();
    assert_sound(&read.pages[0]);
    read
}

fn page(image: &GrayImage) -> Page {
    read_by(&System::default(), image).pages.remove(0)
}

#[test]
fn a_crooked_page_is_read_level_any_way_up_and_highlighted_as_it_is_shown() {
    let spoil = |image: &GrayImage, quarters: u8, tilt: f32| {
        let crooked = straightened(image, tilt);
        (0..quarters).fold(crooked, |image, _| imageops::rotate90(&image))
    };
    let [notice, word] = [&NOTICE[..], &["", "", "quay"]].map(|lines| drawn(&typed(lines), 3.0));
    for (quarters, tilt) in [(0, 7.0), (1, -3.0), (2, 12.0), (3, 0.0)] {
        let page = page(&spoil(&notice, quarters, tilt));
        assert_eq!(page.text, NOTICE.join(" "), "{quarters} quarters");

        let word = spoil(&word, quarters, tilt);
        let ink: Vec<_> = word.enumerate_pixels().filter(|(.., pixel)| pixel[0] < 128).collect();
        let start = page.text.find("quay").unwrap();
        let [rect] = page.layout.rects(start..start + 4)[..] else { panic!("not one line") };
        let is_lit = |(x, y, _): &&(u32, u32, _)| {
            (rect.x..rect.x + rect.width).contains(&(*x as f32 / word.width() as f32))
                && (rect.y..rect.y + rect.height).contains(&(*y as f32 / word.height() as f32))
        };
        assert!(ink.iter().filter(is_lit).count() * 10 > ink.len() * 7, "{quarters}: {rect:?}");
        assert!(rect.width * rect.height < 0.02);
    }
}

#[test]
fn print_in_a_shadow_on_a_dark_ground_or_of_a_few_pixels_is_read() {
    let mut shaded = drawn(&typed(&NOTICE), 3.0);
    let mut negative = shaded.clone();
    for (x, y, pixel) in shaded.enumerate_pixels_mut() {
        let light = 0.9 - 0.55 * ((x + y) as f32 / 30.0 - 18.0).clamp(0.0, 1.0);
        pixel[0] = (light * f32::from(pixel[0].max(40))) as u8;
    }
    imageops::invert(&mut negative);
    for image in [shaded, negative, drawn(&typed(&NOTICE), 1.0)] {
        let page = page(&image);
        assert_eq!((page.text, page.structure.is_partial), (NOTICE.join(" "), false));
    }
}

#[test]
fn a_ruled_table_is_read_cell_by_cell_under_a_dark_header() {
    let mut content = String::from("0.2 g 10 762 280 20 re f 0.7 w\n");
    for y in [782, 762, 742, 708, 688] {
        content += &format!("10 {y} m 290 {y} l S\n");
    }
    for x in [10, 130, 190, 290] {
        content += &format!("{x} 782 m {x} 688 l S\n");
    }
    let rows = [
        ("1 g ", 24.0, ["Room", "Beds", "Rate"]),
        ("0 g ", 44.0, ["Garden", "2", "84.50"]),
        ("0 g ", 64.0, ["Attic with a view", "", ""]),
        ("0 g ", 71.0, ["", "3", "96.00"]),
        ("0 g ", 78.0, ["of the river", "", ""]),
        ("0 g ", 98.0, ["Cellar", "4", "52.25"]),
    ];
    for (colour, y, cells) in rows {
        content += colour;
        content.extend(cells.iter().zip([14.0, 134.0, 194.0]).map(|(it, x)| show(x, y, 11.0, it)));
    }
    let expected = [
        "Table",
        "# 0:Room 1:Beds 2:Rate",
        "- 0:Garden 1:2 2:84.50",
        "- 0:Attic with a view of the river 1:3 2:96.00",
        "- 0:Cellar 1:4 2:52.25",
    ];
    assert_eq!(blocks(&page(&straightened(&drawn(&content, 3.5), 2.0))), expected);
}

#[test]
fn a_line_through_words_strikes_them_and_a_line_under_them_does_not() {
    let content = typed(&NOTICE)
        + "0.6 w 24 750 m 255 750 l S 24 723.5 m 220 723.5 l S 124 739 m 153 739 l S";
    let page = page(&drawn(&content, 3.0));
    assert!(page.text.starts_with(NOTICE[0]), "{}", page.text);
    let [short, long] = &stretches(&page)[..] else { panic!("{:?}", stretches(&page)) };
    assert!(
        short.starts_with("Struck ") && long.starts_with("Struck quay at a charge"),
        "{page:?}"
    );
}

/// Reads the same lines in any picture, and doubts the words that have a question mark.
struct Script(&'static [&'static str]);

impl Ocr for Script {
    fn another(&self) -> Box<dyn Ocr> {
        Box::new(Self(self.0))
    }

    fn recognize(&self, _: &GrayImage) -> Result<Vec<Line>, OcrError> {
        let line = |(line, row): (&&str, u8)| {
            let (top, width) =
                (92.0 + 48.0 * f32::from(row), 720.0 / line.split(' ').count() as f32);
            let word = |(text, at): (&str, u8)| {
                let left = 70.0 + width * f32::from(at);
                let edges = [left, top, left + width - 12.0, top + 36.0];
                Word { text: text.replace('?', ""), edges, is_doubtful: text.contains('?') }
            };
            line.split(' ').zip(0..).map(word).collect()
        };
        Ok(self.0.iter().zip(0..).map(line).collect())
    }

    fn recognize_rows(&self, _: &GrayImage) -> Result<Vec<Line>, OcrError> {
        Ok(Vec::new())
    }
}

#[test]
fn doubt_is_marked_and_much_of_it_or_a_missed_line_leaves_the_page_partly_read() {
    let image = drawn(&typed(&NOTICE), 3.0);
    let read = |lines| read_by(&Script(lines), &image).pages.remove(0);

    let little = read(&["the office is closed", "from Monday and boats", "must pay 15? pounds"]);
    assert_eq!(
        (stretches(&little), little.structure.is_partial),
        (vec!["Doubtful 15".into()], false)
    );

    let much = read(&["the office is closed", "from Monday and boats", "must? pay? 15? pounds?"]);
    assert!(much.text.ends_with("must pay 15 pounds") && much.structure.is_partial);

    assert!(read(&["the office is closed", "from Monday and boats"]).structure.is_partial);
    assert_eq!(read(&["tne? oftice?", "trom? Mondoy?", "rnust? poy?"]).source, Source::Unreadable);
}

#[cfg(not(any(target_os = "macos", windows)))]
#[test]
fn german_keeps_its_umlauts_or_the_warning_names_the_package() {
    let german = [
        "Die Kündigung ist für den Mieter erst nach",
        "zwölf Monaten möglich, und die Gebühr für",
        "die Schlüssel wird nicht erstattet.",
    ];
    let image = drawn(&typed(&german), 3.0);

    let read = read_by(&System::with_only(&["deu", "eng"]), &image);
    assert_eq!((&read.pages[0].text, read.warnings), (&german.join(" "), vec![]));

    let read = read_by(&System::with_only(&["eng"]), &image);
    assert!(read.pages[0].text.contains("den Mieter") && read.pages[0].structure.is_partial);
    assert!(
        read.warnings.iter().any(|it| it.contains("German") && it.contains("tesseract-ocr-deu"))
    );
}
