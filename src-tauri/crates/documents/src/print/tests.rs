use super::*;
use crate::testing::{assert_sound, blocks, stretches};

const SIZE: (f32, f32) = (612.0, 792.0);

/// Text in a 10-point typewriter face whose characters are 5 points wide.
fn typed(x: f32, y: f32, text: &str) -> Vec<Glyph> {
    sized(x, y, 10.0, text)
}

fn sized(x: f32, y: f32, size: f32, text: &str) -> Vec<Glyph> {
    let glyph = |(at, c): (u8, char)| {
        Glyph::at(c.to_string(), 0, (x + f32::from(at) * size / 2.0, y), size / 2.0, size)
    };
    (0..).zip(text.chars()).filter(|(_, c)| *c != ' ').map(glyph).collect()
}

/// Lines 12 points apart, in the order given.
fn column(x: f32, y: f32, lines: &[&str]) -> Vec<Glyph> {
    (0_u8..).zip(lines).flat_map(|(at, line)| typed(x, y + 12.0 * f32::from(at), line)).collect()
}

fn page(drawn: &[Vec<Glyph>]) -> Page {
    let page = write(vec![Sheet::new(SIZE, Source::Text, drawn.concat())]).remove(0);
    assert_sound(&page);
    page
}

#[track_caller]
fn check(drawn: &[Vec<Glyph>], text: &str) {
    assert_eq!(page(drawn).text, text);
}

#[test]
fn full_lines_are_joined_and_headings_items_and_paragraphs_are_not() {
    let lines = [
        "Rent",
        "The tenant pays the rent each month to",
        "Acme Holdings at its registered office",
        "in Leeds.",
        "The tenant also pays all these charges:",
        "(a) water, gas and power as metered in",
        "    the flat; and",
        "(b) council tax.",
    ];
    check(
        &[column(72.0, 100.0, &lines)],
        "Rent\nThe tenant pays the rent each month to Acme Holdings at its registered office in \
         Leeds.\n\nThe tenant also pays all these charges:\n(a) water, gas and power as metered in \
         the flat; and\n(b) council tax.",
    );
}

#[test]
fn a_hyphen_is_mended_unless_it_belongs_to_the_word() {
    let lines = [
        "Every co-tenant may ask for the termi-",
        "nation of the lease, and any other co-",
        "tenant may then object to the Anglo-",
        "French court within the usual term.",
    ];
    check(
        &[column(72.0, 100.0, &lines)],
        "Every co-tenant may ask for the termination of the lease, and any other co-tenant may \
         then object to the Anglo-French court within the usual term.",
    );
}

const LEFT: [&str; 8] = ["one thing after another is said and"; 8];
const RIGHT: [&str; 8] = ["then more is said on the far side or"; 8];

#[test]
fn columns_are_read_one_after_the_other_however_they_were_drawn() {
    let expected = [LEFT, RIGHT].concat().join(" ");
    check(&[column(72.0, 100.0, &LEFT), column(320.0, 100.0, &RIGHT)], &expected);

    let across = |at: u8| {
        let y = 100.0 + 12.0 * f32::from(at);
        [typed(72.0, y, LEFT[0]), typed(320.0, y, RIGHT[0])].concat()
    };
    check(&(0..8).map(across).collect::<Vec<_>>(), &expected);
}

#[test]
fn a_footer_drawn_first_and_a_title_drawn_last_take_their_places() {
    let drawn =
        [typed(72.0, 750.0, "Footer"), typed(72.0, 300.0, "Body."), typed(72.0, 90.0, "Title")];
    check(&drawn, "Title\n\nBody.\n\nFooter");
}

#[test]
fn a_table_is_read_row_by_row_however_it_was_drawn() {
    let table = [
        ["Item", "2023", "2024"],
        ["Rent", "900", "950"],
        ["Gas", "80", "75"],
        ["Tax", "12", "14"],
    ];
    let cell = |row: usize, column: usize| {
        typed(72.0 + 100.0 * column as f32, 100.0 + 14.0 * row as f32, table[row][column])
    };
    let by_row: Vec<_> = (0..12).map(|at| cell(at / 3, at % 3)).collect();
    let by_column: Vec<_> = (0..12).map(|at| cell(at % 4, at / 4)).collect();
    let backwards: Vec<_> = (0..12).map(|at| cell(at / 3, 2 - at % 3)).collect();
    for drawn in [by_row, by_column, backwards] {
        check(&drawn, "Item | 2023 | 2024\nRent | 900 | 950\nGas | 80 | 75\nTax | 12 | 14");
    }
}

#[test]
fn a_cell_of_several_lines_stays_in_its_row() {
    let drawn = [
        column(72.0, 100.0, &["Notice to", "Quit"]),
        column(200.0, 100.0, &["Ninety days, in", "writing"]),
        typed(72.0, 126.0, "Deposit"),
        typed(200.0, 126.0, "Two months"),
    ];
    check(&drawn, "Notice to Quit | Ninety days, in writing\nDeposit | Two months");
}

#[test]
fn a_statement_has_its_columns_headers_labels_and_unit_and_the_next_table_its_own() {
    let lines = [
        "               (In thousands)",
        "                            Year ended May",
        "                           2023        2024",
        "Assets:",
        "Cash and deposits         1,900       2,950",
        "Loans                                    75",
        "Staff",
        "Site                Full time     Part time",
        "Leeds                      12             3",
    ];
    let expected = [
        "Paragraph (In thousands)",
        "Table In thousands",
        "# 1-2:Year ended May",
        "# 1:2023 2:2024",
        "- 0:Assets:",
        "- 0:Cash and deposits 1:1,900 2:2,950",
        "- 0:Loans 2:75",
        "H5 Staff",
        "Table",
        "# 0:Site 1:Full time 2:Part time",
        "- 0:Leeds 1:12 2:3",
    ];
    assert_eq!(blocks(&page(&[column(72.0, 100.0, &lines)])), expected);
}

#[test]
fn large_type_and_numbers_set_apart_make_headings_and_clauses() {
    let lines = ["3       Rent", "3.1     The tenant pays each month.", "(a)     in advance"];
    let drawn = [sized(72.0, 80.0, 18.0, "租赁合同"), column(72.0, 120.0, &lines)];
    let expected = [
        "H1 租赁合同",
        "H1 {3} Rent",
        "Clause2 {3.1} The tenant pays each month.",
        "Item {(a)} in advance",
    ];
    assert_eq!(blocks(&page(&drawn)), expected);
}

#[test]
fn a_word_with_a_doubtful_glyph_is_doubtful() {
    let mut glyphs = typed(72.0, 100.0, "Pay 950 now");
    glyphs[4].standing = Some(Standing::Doubtful);
    assert_eq!(stretches(&page(&[glyphs])), ["Doubtful 950"]);
}

#[test]
fn justified_typewriting_is_prose_and_close_amounts_are_cells() {
    let lines = [
        "1.1 Grant of   Rights.   The Company   appoints",
        "the Dealer as its only dealer in the whole area.",
    ];
    let clause = "Clause2 {1.1} Grant of Rights. The Company appoints the Dealer as its only dealer in the whole area.";
    assert_eq!(blocks(&page(&[column(72.0, 100.0, &lines)])), [clause]);

    let lines = ["Ann Lee    head of the ward   on call", "Bo Chan    nurse on nights    at home"];
    check(
        &[column(72.0, 100.0, &lines)],
        "Ann Lee | head of the ward | on call\nBo Chan | nurse on nights | at home",
    );
    check(&[typed(72.0, 100.0, "Sales     $ 1,200 $ 1,350")], "Sales | $ 1,200 | $ 1,350");
}

#[test]
fn signs_bullets_and_leaders_make_no_cells() {
    check(&[typed(72.0, 100.0, "Sales     $     1,200 $     1,350")], "Sales | $ 1,200 | $ 1,350");
    check(&[typed(72.0, 100.0, "•     Keys")], "• Keys");
    check(&[typed(72.0, 100.0, "Rent..............12")], "Rent | 12");
}

#[test]
fn a_footnote_mark_does_not_become_part_of_a_number() {
    check(&[typed(72.0, 100.0, "1,250"), sized(97.0, 96.0, 7.0, "3")], "1,250^3");
}

#[test]
fn wide_set_letters_are_one_word_and_spaced_digits_are_not() {
    let spread = |text: &str| {
        let glyph = |(at, c): (u8, char)| typed(72.0 + 7.5 * f32::from(at), 100.0, &c.to_string());
        (0..).zip(text.chars()).map(glyph).collect::<Vec<_>>()
    };
    check(&spread("LEASE TERMS"), "LEASE TERMS");
    check(&spread("12345"), "1 2 3 4 5");
}

#[test]
fn text_drawn_twice_or_in_two_goes_is_read_once() {
    check(&[typed(72.0, 100.0, "Bold hall"), typed(72.3, 100.2, "Bold hall")], "Bold hall");
    let drawn = [
        typed(72.0, 100.0, "The        pays."),
        typed(72.0, 300.0, "End"),
        typed(92.0, 100.0, "tenant"),
    ];
    check(&drawn, "The tenant pays.\n\nEnd");
}

#[test]
fn a_free_standing_accent_joins_its_letter() {
    check(&[typed(72.0, 100.0, "T¨"), typed(77.0, 100.0, "ur")], "Tür");
}

#[test]
fn right_to_left_text_comes_in_the_order_of_typing_with_its_numbers_intact() {
    let on_page = format!(
        "{} 950 {}",
        "שקלים".chars().rev().collect::<String>(),
        "שכירות".chars().rev().collect::<String>()
    );
    check(&[typed(72.0, 100.0, &on_page)], "שכירות 950 שקלים");
}

#[test]
fn chinese_lines_join_without_a_space_and_each_character_has_its_place() {
    let page = page(&[column(72.0, 100.0, &[&"租金应当按月支付".repeat(4), "不得拖延。"])]);
    assert_eq!(page.text, format!("{}不得拖延。", "租金应当按月支付".repeat(4)));
    let at = page.text.find("拖延").unwrap();
    let [rect] = page.layout.rects(at..at + "拖延".len())[..] else { panic!("not one line") };
    assert_eq!([rect.x, rect.width].map(|fraction| (fraction * SIZE.0).round()), [82.0, 10.0]);
}

#[test]
fn running_headers_and_page_numbers_are_furniture_but_an_invoices_number_is_not() {
    let sheet = |at: u16| {
        let drawn = [
            typed(72.0, 40.0, "Acme Holdings"),
            typed(72.0, 70.0, &format!("Invoice {}", 7310 + at * 3)),
            typed(72.0, 300.0, "Pay within thirty days."),
            typed(72.0, 760.0, &format!("Page {at} of 3")),
        ];
        Sheet::new(SIZE, Source::Text, drawn.concat())
    };
    let pages = write((1..=3).map(sheet).collect());
    let furniture = |page: &Page| -> Vec<String> {
        let all = blocks(page);
        all.iter().filter_map(|block| Some(block.strip_prefix("Furniture ")?.to_owned())).collect()
    };
    assert_eq!(furniture(&pages[2]), ["Acme Holdings", "Page 3 of 3"]);
    assert!(furniture(&pages[0]).is_empty(), "a header is searchable where it first stands");
}

#[test]
fn a_deeply_indented_first_line_runs_on_and_a_date_at_the_right_does_not() {
    let lines = [
        "                                           Leeds, on the third of May",
        "The parties have met, and have agreed on all that stands below here.",
        "",
        "               3.2 The tenant will pay the landlord an annual fee of",
        "900 pounds, which falls due on the first working day of every March.",
    ];
    let text = page(&[column(72.0, 100.0, &lines)]).text;
    assert!(text.contains("May\nThe parties") && text.contains("fee of 900 pounds"), "{text}");
}

#[test]
fn a_few_long_words_that_a_typewriter_spread_over_the_line_are_no_row() {
    let lines = [
        "A party may seek the relief of a restraining order,",
        "preliminary     injunction,    permanent  injunction",
    ];
    assert!(!page(&[column(72.0, 100.0, &lines)]).text.contains('|'));
}

#[test]
fn the_page_numbers_of_an_earlier_printing_part_no_sentence_and_a_chapters_number_stays() {
    let read = |last: &str, next: &str| {
        let old_page = |at: u8| {
            let y = 60.0 + 200.0 * f32::from(at);
            [
                column(
                    72.0,
                    y,
                    &[&["Rent is due on the day that is set."; 8][..], &[last]].concat(),
                ),
                typed(150.0, y + 125.0, &format!("Page -{}-", at + 7)),
                typed(72.0, y + 150.0, next),
            ]
        };
        blocks(&page(&Vec::from_iter((0..3).flat_map(old_page))))
    };
    let parted = read("Either party may end it upon thirty", "days of notice, for cause.");
    assert!(parted[0].ends_with("upon thirty days of notice, for cause."), "{parted:?}");
    assert_eq!(parted[1], "Furniture Page -7-");
    assert!(!read("It ends.", "Notice is given.").concat().contains("Furniture"));
}

#[test]
fn glyphs_scattered_anyhow_are_all_written_and_all_have_a_place() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let mut glyphs = Vec::new();
        for at in 0..random.u32(1..60) {
            // Each is marked by a character of its own, so that none is another's shadow.
            let mark = char::from_u32(0x4e00 + at).unwrap();
            let text =
                format!("{}{mark}", ["a", "B.", "1", "$", "•", "של", "(", "x-"][random.usize(..8)]);
            let origin = (f32::from(random.u8(..20)) * 9.0, f32::from(random.u8(..8)) * 7.0);
            let glyph = Glyph::at(
                text,
                [0, 0, 0, 90][random.usize(..4)],
                origin,
                8.0,
                random.f32() * 12.0 + 4.0,
            );
            glyphs.push(Glyph { overlaid: random.u8(..10) == 0, ..glyph });
        }
        let page = page(std::slice::from_ref(&glyphs));
        let placed: String = page.layout.words().map(|(bytes, _)| &page.text[bytes]).collect();
        assert_eq!(placed.matches(writing::is_unspaced).count(), glyphs.len(), "{glyphs:?}");
    }
}

#[test]
fn a_cell_that_is_centred_beside_several_rows_gives_its_value_to_each() {
    let row = |y, shop, sales| [typed(172.0, y, shop), typed(272.0, y, sales)].concat();
    let header = [typed(72.0, 100.0, "Region"), row(100.0, "Shop", "Sales")].concat();
    let [mill, quay] = [row(116.0, "Mill", "12"), row(132.0, "Quay", "15")];
    let north = |y| typed(72.0, y, "North");
    let shared = "Region | Shop | Sales\nNorth | Mill | 12\nNorth | Quay | 15";

    check(&[header.clone(), north(124.0), mill.clone(), quay.clone()], shared);
    check(&[header.clone(), mill.clone(), north(124.0), quay.clone()], shared);
    check(
        &[header.clone(), north(132.0), mill.clone(), quay.clone(), row(148.0, "Yard", "9")],
        &format!("{shared}\nNorth | Yard | 9"),
    );
    assert_eq!(page(&[header, north(116.0), mill, quay]).text.matches("North").count(), 1);
}
