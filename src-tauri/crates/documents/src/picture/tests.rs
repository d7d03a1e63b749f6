use std::{fs, io::Cursor, process::Command};

use ::tiff::encoder::{
    Compression, TiffEncoder,
    colortype::{CMYK8, Gray8, Gray16},
};
use image::{ImageFormat, codecs::gif::GifEncoder};

use super::*;
use crate::{
    Limit, extract,
    fixtures::{SCANNED_TEXT, lettering},
    testing::{damage, keep_as_seed, read, read_with_ocr, sources, texts},
};

fn scan() -> GrayImage {
    GrayImage::from_raw(612, 792, lettering(SCANNED_TEXT)).unwrap()
}

#[test]
fn black_letters_on_a_transparent_png_are_read() {
    let scan = scan();
    let clear = ImageBuffer::from_fn(612, 200, |x, y| image::LumaA([0, 255 - scan[(x, y)][0]]));
    assert_eq!(texts(&read_with_ocr(png(&clear).unwrap())), [SCANNED_TEXT]);
}

#[test]
fn each_picture_of_a_tiff_is_a_page_and_can_be_drawn() {
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    encoder.write_image::<Gray8>(100, 50, &[250; 5000]).unwrap();
    encoder.write_image::<Gray8>(612, 792, &scan()).unwrap();
    let file = file.into_inner();

    let read = read_with_ocr(file.clone());
    assert_eq!(
        (sources(&read), texts(&read)),
        (vec![Source::Blank, Source::Ocr], vec!["", SCANNED_TEXT])
    );
    let drawn = image::load_from_memory(&extract::render(file, None, 1, 200).unwrap()).unwrap();
    assert_eq!((drawn.width(), drawn.height()), (200, 100));
}

#[test]
fn a_cut_picture_is_truncated_and_a_vast_one_is_refused_before_it_is_decoded() {
    let whole = png(&scan()).unwrap();
    assert_eq!(read(&whole[..whole.len() / 2], "a.png"), Err(DocumentError::Truncated));

    let quantizer = [&b"\xff\xdb\0\x43\0"[..], &[1; 64]].concat();
    let frame = b"\xff\xc0\0\x0b\x08\x75\x30\x75\x30\x01\x01\x11\0";
    let scan = b"\xff\xda\0\x08\x01\x01\0\0\x3f\0\xff\xd9";
    let vast = [&b"\xff\xd8"[..], &quantizer, frame, scan].concat();
    assert_eq!(read(vast, "a.jpg"), Err(DocumentError::PastLimit(Limit::ImageSize)));
}

/// 16 by 16 pixels: white, and black from the ninth column on.
fn halves() -> GrayImage {
    GrayImage::from_fn(16, 16, |x, _| [if x < 8 { 255 } else { 0 }].into())
}

#[track_caller]
fn assert_shows_halves(file: &[u8], format: Format) {
    keep_as_seed(file, "");
    assert_eq!(Format::detect(file, "download"), Ok(format));
    let drawn = extract::render(file.to_vec(), None, 1, 16).unwrap();
    let drawn = image::load_from_memory(&drawn).unwrap().into_luma8();
    assert_eq!(drawn.dimensions(), (16, 16));
    assert!(drawn.iter().zip(halves().iter()).all(|(a, b)| a.abs_diff(*b) < 40), "{drawn:?}");
}

fn encoded(format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    DynamicImage::from(halves()).into_rgba8().write_to(&mut file, format).unwrap();
    file.into_inner()
}

#[test]
fn webp_bmp_and_gif_are_known_by_their_content_and_drawn() {
    assert_shows_halves(&encoded(ImageFormat::WebP), Format::Webp);
    assert_shows_halves(&encoded(ImageFormat::Bmp), Format::Bmp);
    assert_shows_halves(&encoded(ImageFormat::Gif), Format::Gif);
    assert_eq!(Format::detect(b"BMW leases, by month and by branch", "a.txt"), Ok(Format::Text));
}

#[test]
fn an_animation_says_that_only_its_first_frame_was_read() {
    let mut file = Vec::new();
    let frame = image::Frame::new(DynamicImage::from(halves()).into_rgba8());
    GifEncoder::new(&mut file).encode_frames([frame.clone(), frame]).unwrap();
    let says_so = |file| read(file, "a.gif").unwrap().warnings.concat().contains("first frame");
    assert!(says_so(file) && !says_so(encoded(ImageFormat::Gif)));
}

#[test]
fn heic_is_read_and_a_cut_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let [from, to] = ["scan.png", "scan.heic"].map(|name| folder.path().join(name));
    let line = DynamicImage::from(scan()).crop_imm(0, 0, 612, 200).into_rgb8();
    fs::write(&from, png(&line).unwrap()).unwrap();
    let made = if cfg!(target_os = "macos") {
        Command::new("sips")
            .args(["-s", "format", "heic"])
            .arg(&from)
            .arg("--out")
            .arg(&to)
            .output()
    } else {
        Command::new("heif-enc").arg(&from).arg("-o").arg(&to).output()
    };
    assert!(made.expect("run scripts/setup --tests").status.success());
    let file = fs::read(to).unwrap();

    let photo = read_with_ocr(file.clone());
    assert_eq!((photo.format, texts(&photo)), (Format::Heic, vec![SCANNED_TEXT]));
    assert!(read(&file[..file.len() / 4], "a.heic").is_err());
}

/// A TIFF of 16 by 16 pixels in these strips or tiles. `tags` add to those of its size.
fn tiff(tags: &[(u16, &[u16])], chunks: &[&[u8]]) -> Vec<u8> {
    let mut file = [b"MM\0*\0\0\0\0", &chunks.concat()[..]].concat();
    let lengths: Vec<u16> = chunks.iter().map(|chunk| chunk.len() as u16).collect();
    let starts: Vec<u16> =
        (0..chunks.len()).map(|at| 8 + lengths[..at].iter().sum::<u16>()).collect();
    let is_tiled = tags.iter().any(|(tag, _)| *tag == 322);
    let (at, sizes) = if is_tiled { (324, 325) } else { (273, 279) };
    let mut all =
        [&[(256, &[16][..]), (257, &[16]), (at, &starts), (sizes, &lengths)], tags].concat();
    all.sort();
    let mut entries = (all.len() as u16).to_be_bytes().to_vec();
    for (tag, values) in all {
        entries.extend([tag, 3, 0, values.len() as u16].map(u16::to_be_bytes).as_flattened());
        let value = match *values {
            [only] => [only, 0],
            [first, second] => [first, second],
            _ => [0, file.len() as u16],
        };
        entries.extend(value.map(u16::to_be_bytes).as_flattened());
        file.extend(values.iter().flat_map(|value| value.to_be_bytes()));
    }
    let tags_start = file.len() as u32;
    file[4..8].copy_from_slice(&tags_start.to_be_bytes());
    [file, entries, vec![0; 4]].concat()
}

/// From a string of ones and zeros.
fn bits(written: &str) -> Vec<u8> {
    let byte =
        |bits: &[u8]| (0..8).fold(0, |byte, at| byte << 1 | u8::from(bits.get(at) == Some(&b'1')));
    written.as_bytes().chunks(8).map(byte).collect()
}

/// A grey JPEG of `halves`, which is four flat blocks.
fn jpeg() -> Vec<u8> {
    let quantizer = [&b"\xff\xdb\0\x43\0"[..], &[8; 64]].concat();
    let frame = b"\xff\xc0\0\x0b\x08\0\x10\0\x10\x01\x01\x11\0";
    // A step of seven bits is "0", one of eight is "10", and the end of a block is "0".
    let steps = [&b"\xff\xc4\0\x15\0\x01\x01"[..], &[0; 14], &[7, 8]].concat();
    let end = [&b"\xff\xc4\0\x14\x10\x01"[..], &[0; 16]].concat();
    let blocks = bits(&["011111110", "10000000010", "10111111100", "10000000010"].concat());
    let scan = b"\xff\xda\0\x08\x01\x01\0\0\x3f\0";
    [&b"\xff\xd8"[..], &quantizer, frame, &steps, &end, scan, &blocks, b"\xff\xd9"].concat()
}

fn tiffs() -> Vec<Vec<u8>> {
    const END_OF_LINE: &str = "000000000001";
    // Eight white pixels and eight black, and then "as in the row above".
    const ROW: &str = "10011000101";
    const SAME: &str = "11";
    let group_3 = bits(&[END_OF_LINE, ROW].concat().repeat(16));
    let reversed: Vec<u8> = group_3.iter().map(|byte| byte.reverse_bits()).collect();
    let group_3_2d =
        bits(&[END_OF_LINE, "1", ROW, &[END_OF_LINE, "0", SAME].concat().repeat(15)].concat());
    let group_4 = |rows: usize| bits(&["001", ROW, &SAME.repeat(rows - 1)].concat());
    let (grey, fax) = ([(258, &[8][..]), (262, &[1])], (262, &[0][..]));
    let red_green_blue = [[0, 65_535]; 3];
    let mut files = vec![
        tiff(&[fax, (259, &[2])], &[&bits(ROW).repeat(16)]),
        tiff(&[fax, (259, &[3])], &[&group_3]),
        tiff(&[fax, (259, &[3]), (266, &[2])], &[&reversed]),
        tiff(&[fax, (259, &[3]), (292, &[1])], &[&group_3_2d]),
        tiff(&[fax, (259, &[4]), (278, &[10])], &[&group_4(10), &group_4(6)]),
        tiff(&[fax], &[&[0, 255].repeat(16)]),
        tiff(&[(262, &[3]), (320, red_green_blue.as_flattened())], &[&[255, 0].repeat(16)]),
        tiff(&[grey[0], grey[1], (322, &[8]), (323, &[16])], &[&[255; 128], &[0; 128]]),
        tiff(&[grey[0], (262, &[2]), (277, &[3]), (284, &[2])], &[&halves().into_raw()[..]; 3]),
        tiff(&[grey[0], grey[1], (259, &[7])], &[&jpeg()]),
        tiff(&[grey[0], grey[1], (259, &[6]), (513, &[8])], &[&jpeg()]),
    ];
    for is_deep in [true, false] {
        let mut file = Cursor::new(Vec::new());
        let mut encoder = TiffEncoder::new(&mut file).unwrap().with_compression(Compression::Lzw);
        let deep: Vec<u16> = halves().iter().map(|&light| u16::from(light) * 257).collect();
        let inks: Vec<u8> = halves().iter().flat_map(|light| [0, 0, 0, 255 - light]).collect();
        match is_deep {
            true => encoder.write_image::<Gray16>(16, 16, &deep).unwrap(),
            false => encoder.write_image::<CMYK8>(16, 16, &inks).unwrap(),
        }
        files.push(file.into_inner());
    }
    files
}

#[test]
fn every_common_kind_of_tiff_is_drawn() {
    tiffs().iter().for_each(|file| assert_shows_halves(file, Format::Tiff));
}

#[test]
fn a_damaged_picture_is_drawn_or_refused_and_some_are_each() {
    let mut random = fastrand::Rng::with_seed(5);
    let others = [ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Gif].map(encoded);
    let mut outcomes = [0, 0];
    for file in tiffs().iter().chain(&others) {
        for _ in 0..30 {
            outcomes
                [usize::from(extract::render(damage(file, &mut random), None, 1, 16).is_ok())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 0), "{outcomes:?}");
}

#[test]
fn a_gif_that_claims_a_vast_screen_or_frame_is_refused_before_memory_is_taken_for_it() {
    let gif = |screen: &[u8]| {
        let frame = b"\x2c\0\0\0\0\xff\xff\xff\xff\0\x02\x02\x44\x01\0\x3b";
        read([b"GIF89a", screen, b"\x80\0\0\0\0\0\xff\xff\xff", frame].concat(), "a.gif")
    };
    assert_eq!(gif(&[0xff; 4]), Err(DocumentError::PastLimit(crate::Limit::ImageSize)));
    assert_eq!(gif(&[1, 0, 1, 0]), Err(DocumentError::Damaged(Format::Gif)));
}
