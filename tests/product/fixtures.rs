//! Documents made for tests. The documents crate's own tests include this file too, so it uses
//! only the standard library, and neither side uses all of it.
#![allow(dead_code)]

use std::fmt::Write;

/// A PDF with a page for each text. Lines wrap, and a newline starts a paragraph.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    pages.iter().fold(Pdf::default(), |pdf, text| pdf.page(&prose(text))).bytes()
}

/// What `locked_pdf` says.
pub const LOCKED_TEXT: &str = "The deposit is 1,900 euros.";

/// A PDF that opens only with `password`. With an empty one, it has only an owner's password.
pub fn locked_pdf(password: &str) -> Vec<u8> {
    Pdf { password: Some(password.to_owned()), ..Pdf::default() }.page(&prose(LOCKED_TEXT)).bytes()
}

/// What `scanned_pdf` shows.
pub const SCANNED_TEXT: &str = "THE TENANT LEFT THE HOTEL";

/// A PDF whose one page is a picture of `SCANNED_TEXT`.
pub fn scanned_pdf() -> Vec<u8> {
    Pdf::default().scan("").bytes()
}

/// A PDF whose one page is a picture with no words in it, which not even OCR can read.
pub fn picture_pdf() -> Vec<u8> {
    let pixels: Vec<u8> = (0..64 * 64).map(|at| (at / 64 * 4) as u8).collect();
    Pdf::default().picture(64, &pixels, "").bytes()
}

/// A valid PDF that no parser can finish: each of 20 nested forms draws the next ten times.
pub fn endless_pdf() -> Vec<u8> {
    let mut pdf = Pdf::default();
    let mut resources = String::new();
    for _ in 0..20 {
        let entries = format!("/Subtype /Form /BBox [0 0 612 792] /Resources << {resources} >>");
        resources =
            format!("/XObject << /X {} >>", pdf.stream(&entries, "/X Do ".repeat(10).as_bytes()));
    }
    pdf.page_with("/X Do", &resources, "").bytes()
}

/// Draws `text` in Helvetica, with its baseline `y` points below the top of a Letter page.
pub fn show(x: f32, y: f32, size: f32, text: &str) -> String {
    let mut content = format!("BT /F1 {size} Tf {x} {} Td <", 792.0 - y);
    for c in text.chars() {
        let upper = "€ ‚ƒ„…†‡ˆ‰Š‹Œ Ž  ‘’“”•–—".chars().position(|upper| upper == c && c != ' ');
        let code = upper.map_or_else(|| u8::try_from(c).unwrap_or(b'?'), |at| 0x80 + at as u8);
        write!(content, "{code:02x}").ok();
    }
    content + "> Tj ET\n"
}

/// Draws wrapped paragraphs, in smaller type if that is what it takes to fit the page.
pub fn prose(text: &str) -> String {
    let weight = text.len() + 150 * text.lines().count() + 1;
    let size = (400_000.0 / weight as f32).sqrt().min(11.0);
    let columns = (468.0 / (0.55 * size)) as usize;
    let (mut content, mut y) = (String::new(), 72.0);
    for paragraph in text.lines().filter(|line| !line.trim().is_empty()) {
        let mut line = String::new();
        for word in paragraph.split_whitespace() {
            if !line.is_empty() && line.len() + word.len() > columns {
                content += &show(72.0, y, size, std::mem::take(&mut line).trim_end());
                y += 1.2 * size;
            }
            line.extend([word, " "]);
        }
        content += &show(72.0, y, size, line.trim_end());
        y += 2.2 * size;
    }
    content
}

/// Builds a PDF of Letter pages.
#[derive(Default)]
pub struct Pdf {
    /// Numbered from 3: the catalog and the list of pages come first.
    objects: Vec<Vec<u8>>,
    pages: Vec<String>,
    /// More entries for the catalog.
    pub catalog: String,
    password: Option<String>,
}

impl Pdf {
    /// Adds an object, and gives the reference to it.
    pub fn object(&mut self, body: impl Into<Vec<u8>>) -> String {
        self.objects.push(body.into());
        format!("{} 0 R", self.objects.len() + 2)
    }

    pub fn stream(&mut self, entries: &str, data: &[u8]) -> String {
        let data = match &self.password {
            Some(password) => lock::encrypt(password, self.objects.len() + 3, data),
            None => data.to_vec(),
        };
        let head = format!("<< {entries} /Length {} >>\nstream\n", data.len());
        self.object([head.as_bytes(), &data, b"\nendstream"].concat())
    }

    pub fn page(self, content: &str) -> Self {
        self.page_with(content, "", "")
    }

    /// `resources` and `entries` are added to the page's. Only if they have none is `/F1` given.
    pub fn page_with(mut self, content: &str, resources: &str, entries: &str) -> Self {
        const FONT: &str = "/Font << /F1 << /Type /Font /Subtype /Type1 /BaseFont /Helvetica \
                            /Encoding /WinAnsiEncoding >> >>";
        let font = if resources.contains("/Font") { "" } else { FONT };
        let content = self.stream("", content.as_bytes());
        let page = self.object(format!(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents {content} \
             /Resources << {font} {resources} >> {entries} >>"
        ));
        self.pages.push(page);
        self
    }

    /// Adds a page that is filled by a grey picture, with `content` drawn over it.
    pub fn picture(mut self, width: usize, pixels: &[u8], content: &str) -> Self {
        let entries = format!(
            "/Subtype /Image /Width {width} /Height {} /ColorSpace /DeviceGray \
             /BitsPerComponent 8 /Interpolate true",
            pixels.len() / width
        );
        let resources = format!("/XObject << /Scan {} >>", self.stream(&entries, pixels));
        self.page_with(&format!("q 612 0 0 792 0 0 cm /Scan Do Q {content}"), &resources, "")
    }

    /// Adds a scan of `SCANNED_TEXT`, with `content` drawn over it.
    pub fn scan(self, content: &str) -> Self {
        self.picture(612, &lettering(SCANNED_TEXT), content)
    }

    pub fn bytes(self) -> Vec<u8> {
        let (kids, count) = (self.pages.join(" "), self.pages.len());
        let first = [
            format!("<< /Type /Catalog /Pages 2 0 R {} >>", self.catalog).into_bytes(),
            format!("<< /Type /Pages /Kids [{kids}] /Count {count} >>").into_bytes(),
        ];
        let size = self.objects.len() + 3;
        let mut file = b"%PDF-1.7\n".to_vec();
        let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
        for (number, body) in (1..).zip(first.into_iter().chain(self.objects)) {
            writeln!(table, "{:010} 00000 n ", file.len()).ok();
            file.extend([format!("{number} 0 obj\n").as_bytes(), &body, b"\nendobj\n"].concat());
        }
        let lock = self.password.as_deref().map(lock::entries).unwrap_or_default();
        let trailer = format!(
            "trailer\n<< /Size {size} /Root 1 0 R {lock} >>\nstartxref\n{}\n%%EOF\n",
            file.len()
        );
        [file, table.into_bytes(), trailer.into_bytes()].concat()
    }
}

/// A 612 by 792 picture of a line of capitals, 72 pixels from the left and 100 from the top.
pub fn lettering(text: &str) -> Vec<u8> {
    let strokes = |letter| -> Vec<[f32; 4]> {
        let (stem, top, bar, foot) =
            ([0., 0., 0., 16.], [0., 0., 10., 0.], [0., 8., 9., 8.], [0., 16., 10., 16.]);
        let ring = |step: u8| {
            let (sin, cos) = (f32::from(step) * std::f32::consts::TAU / 24.0).sin_cos();
            [5.5 + 6.5 * cos, 8.0 + 8.0 * sin]
        };
        match letter {
            'A' => vec![[-1., 16., 5.5, 0.], [5.5, 0., 12., 16.], [2., 11., 9., 11.]],
            'E' => vec![stem, top, bar, foot],
            'F' => vec![stem, top, bar],
            'H' => vec![stem, [0., 8., 11., 8.], [11., 0., 11., 16.]],
            'L' => vec![stem, foot],
            'N' => vec![stem, [0., 0., 11., 16.], [11., 0., 11., 16.]],
            'O' => (0..24)
                .map(|at| [ring(at)[0], ring(at)[1], ring(at + 1)[0], ring(at + 1)[1]])
                .collect(),
            'T' => vec![[-0.5, 0., 11.5, 0.], [5.5, 0., 5.5, 16.]],
            _ => Vec::new(),
        }
    };
    let mut pixels = vec![255; 612 * 792];
    for (at, letter) in text.chars().enumerate() {
        for [x0, y0, x1, y1] in strokes(letter) {
            for step in 0..=40_u8 {
                let along = |from: f32, to: f32| from + (to - from) * f32::from(step) / 40.0;
                let (x, y) = (72.0 + 16.5 * at as f32 + along(x0, x1), 100.0 + along(y0, y1));
                let corner = y.round() as usize * 612 + x.round() as usize;
                [0, 1, 612, 613].into_iter().for_each(|offset| pixels[corner + offset] = 0);
            }
        }
    }
    pixels
}

/// PDF's oldest encryption, 40-bit RC4, which is the shortest to write.
mod lock {
    const PADDING: [u8; 32] = [
        0x28, 0xbf, 0x4e, 0x5e, 0x4e, 0x75, 0x8a, 0x41, 0x64, 0x00, 0x4e, 0x56, 0xff, 0xfa, 0x01,
        0x08, 0x2e, 0x2e, 0x00, 0xb6, 0xd0, 0x68, 0x3e, 0x80, 0x2f, 0x0c, 0xa9, 0xfe, 0x64, 0x53,
        0x69, 0x7a,
    ];
    const OWNER: [u8; 32] = [7; 32];
    const ID: [u8; 16] = [9; 16];
    const PERMISSIONS: i32 = -64;

    pub fn entries(password: &str) -> String {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        let (owner, user, id) = (hex(&OWNER), hex(&rc4(&key(password), &PADDING)), hex(&ID));
        format!(
            "/Encrypt << /Filter /Standard /V 1 /R 2 /O <{owner}> /U <{user}> /P {PERMISSIONS} >> /ID [<{id}> <{id}>]"
        )
    }

    pub fn encrypt(password: &str, object: usize, data: &[u8]) -> Vec<u8> {
        rc4(&md5(&[&key(password), &object.to_le_bytes()[..3], &[0, 0]].concat())[..10], data)
    }

    fn key(password: &str) -> Vec<u8> {
        let padded: Vec<u8> = password.bytes().chain(PADDING).take(32).collect();
        md5(&[&padded, &OWNER[..], &PERMISSIONS.to_le_bytes(), &ID].concat())[..5].to_vec()
    }

    fn rc4(key: &[u8], data: &[u8]) -> Vec<u8> {
        let mut state: [usize; 256] = std::array::from_fn(|at| at);
        let mut j = 0;
        for i in 0..256 {
            j = (j + state[i] + usize::from(key[i % key.len()])) % 256;
            state.swap(i, j);
        }
        let mut j = 0;
        let mask = |(i, byte): (usize, &u8)| {
            j = (j + state[i % 256]) % 256;
            state.swap(i % 256, j);
            byte ^ state[(state[i % 256] + state[j]) % 256] as u8
        };
        (1..).zip(data).map(mask).collect()
    }

    fn md5(data: &[u8]) -> Vec<u8> {
        let zeros = vec![0; (119 - data.len() % 64) % 64];
        let message = [data, &[0x80], &zeros, &(data.len() as u64 * 8).to_le_bytes()].concat();
        let mut state = [0x6745_2301_u32, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
        for block in message.chunks(64) {
            let [mut a, mut b, mut c, mut d] = state;
            for i in 0..64 {
                let (mix, word, shifts) = match i / 16 {
                    0 => (b & c | !b & d, i, [7, 12, 17, 22]),
                    1 => (d & b | !d & c, 5 * i + 1, [5, 9, 14, 20]),
                    2 => (b ^ c ^ d, 3 * i + 5, [4, 11, 16, 23]),
                    _ => (c ^ (b | !d), 7 * i, [6, 10, 15, 21]),
                };
                let word = u32::from_le_bytes(block.as_chunks().0[word % 16]);
                let constant = (((i + 1) as f64).sin().abs() * 2_f64.powi(32)) as u32;
                let sum = [mix, constant, word].into_iter().fold(a, u32::wrapping_add);
                [a, b, c, d] = [d, b.wrapping_add(sum.rotate_left(shifts[i % 4])), b, c];
            }
            state = std::array::from_fn(|at| state[at].wrapping_add([a, b, c, d][at]));
        }
        state.into_iter().flat_map(u32::to_le_bytes).collect()
    }
}
