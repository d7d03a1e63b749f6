//! PowerPoint: each slide with its tables, charts, diagrams and speaker's notes.

use super::{
    Result,
    archive::Archive,
    outline::{Kind, Outline, Traits},
    xml::Element,
};

pub(super) fn read(archive: &mut Archive, outline: &mut Outline) -> Result<()> {
    let main = archive.main_part()?;
    let slides = archive.relations(&main)?;
    for (number, entry) in
        (1..).zip(archive.xml(&main)?.at(&["sldIdLst"]).iter().flat_map(|list| list.children()))
    {
        let slide = slides.iter().find(|slide| Some(&*slide.id) == entry.relation());
        let path = &slide.ok_or_else(|| archive.damaged())?.path;
        outline.allowance().check()?;
        let slide = archive.xml(path)?;
        outline.start_part(&format!("Slide {number}"));
        // Shapes are stored from back to front, and the title can be any of them.
        for title in slide.all("sp").into_iter().filter(|shape| is_title(shape)) {
            outline.start(Kind::Heading(1));
            title.child("txBody").into_iter().for_each(|text| children(text, outline));
            outline.end();
        }
        children(&slide, outline);

        let relations = archive.relations(path)?;
        for relation in &relations {
            match &*relation.kind {
                "chart" => chart(&archive.optional_xml(&relation.path)?, outline)?,
                "diagramData" => children(&archive.optional_xml(&relation.path)?, outline),
                _ => {}
            }
        }
        let notes = archive.related(&relations, "notesSlide")?;
        for shape in notes.all("sp") {
            let is_note = matches!(placeholder(shape), None | Some("body"));
            if is_note && shape.all("t").iter().any(|text| !text.text().trim().is_empty()) {
                outline.block(Kind::Heading(2), "Notes:");
                children(shape, outline);
            }
        }
    }
    Ok(())
}

fn placeholder(shape: &Element) -> Option<&str> {
    shape.at(&["nvSpPr", "nvPr", "ph"])?.attribute("type")
}

/// The layout's place for content has no type.
fn is_list(shape: &Element) -> bool {
    shape.at(&["nvSpPr", "nvPr", "ph"]).is_some() && placeholder(shape).is_none()
}

fn is_title(shape: &Element) -> bool {
    matches!(placeholder(shape), Some("title" | "ctrTitle"))
}

fn children(parent: &Element, outline: &mut Outline) {
    for element in parent.children() {
        match &*element.name {
            "sp" if is_title(element) || placeholder(element) == Some("sldNum") => {}
            // The points of a slide are short, and would pass for titles.
            "sp" if is_list(element) => {
                for point in element.all("p") {
                    outline.start(Kind::Item);
                    children(point, outline);
                }
                outline.end();
            }
            "txBody" => {
                outline.start(Kind::Paragraph);
                children(element, outline);
                outline.end();
            }
            "p" => {
                children(element, outline);
                outline.line_break();
            }
            // A diagram has a `t` around its paragraphs, as well as one around each text.
            "t" if element.children().next().is_none() => outline.text(&element.text()),
            "br" => outline.line_break(),
            "tbl" => {
                outline.start_table();
                let mut is_header =
                    element.child("tblPr").and_then(|it| it.attribute("firstRow")) == Some("1");
                for row in element.all("tr") {
                    let cells = row.all("tc");
                    // Under merged cells the header goes on, which the style doesn't say.
                    is_header &= cells.iter().all(|cell| cell.attribute("hMerge").is_none());
                    for cell in cells {
                        outline.start_cell_with(Traits {
                            columns: cell.number("gridSpan").unwrap_or(1).min(64),
                            rows: cell.number("rowSpan").unwrap_or(1),
                            is_header,
                            raw: None,
                        });
                        children(cell, outline);
                    }
                    outline.end_row();
                    is_header = false;
                }
                outline.end_table();
            }
            "pic" => outline.picture(),
            "Fallback" => {}
            _ => children(element, outline),
        }
    }
}

/// A chart keeps a copy of its numbers, which is read as a table: a row for each series.
fn chart(chart: &Element, outline: &mut Outline) -> Result<()> {
    if let Some(title) = chart.at(&["chart", "title"]) {
        children(title, outline);
    }
    let points = |series: &Element, names: [&str; 2]| {
        let mut values = Vec::new();
        for point in
            names.iter().filter_map(|name| series.child(name)).flat_map(|data| data.all("pt"))
        {
            let at = point.number("idx").unwrap_or(0).min(u16::MAX.into());
            values.resize(values.len().max(at + 1), String::new());
            values[at] = point.text();
        }
        values
    };
    outline.start_sheet();
    let mut last_categories = Vec::new();
    for series in chart.all("ser") {
        let categories = points(series, ["cat", "xVal"]);
        if categories != last_categories {
            outline.row([""].into_iter().chain(categories.iter().map(String::as_str)));
            last_categories = categories;
        }
        let name =
            series.child("tx").and_then(|name| name.all("v").first().map(|name| name.text()));
        let values = points(series, ["val", "yVal"]);
        outline.row(
            [name.as_deref().unwrap_or_default()]
                .into_iter()
                .chain(values.iter().map(String::as_str)),
        );
        outline.allowance().check()?;
    }
    outline.end_table();
    Ok(())
}
