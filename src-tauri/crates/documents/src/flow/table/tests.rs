use crate::testing::{blocks, read, stretches, texts};

fn blocks_of(file: &str, name: &str) -> Vec<String> {
    read(file, name).unwrap().pages.iter().flat_map(blocks).collect()
}

fn header_rows(csv: &str) -> Vec<String> {
    blocks_of(csv, "a.csv").into_iter().filter(|line| line.starts_with('#')).collect()
}

#[test]
fn a_cell_merged_down_is_in_each_of_its_rows_and_sections() {
    let rows = "<tr><td>Mill Street<td>410".repeat(300);
    let html = format!(
        "<table><tr><th>Region<th>Shop<th>Sales<th>Note\
         <tr><td rowspan=301>North<td><td>1<td rowspan=2><s>Shut</s>{rows}</table>"
    );
    let read = read(html, "a.html").unwrap();
    let start = "Region | Shop | Sales | Note\nNorth |  | 1 | ~~Shut~~\n\
        North | Mill Street | 410 | ~~Shut~~\nNorth | Mill Street | 410\n";
    assert!(read.pages[0].text.starts_with(start));
    assert_eq!(stretches(&read.pages[0]), ["Struck Shut"; 2]);
    assert!(read.pages[2].text.starts_with("Region | Shop | Sales | Note\nNorth | Mill Street"));
    assert_eq!(texts(&read).concat().matches("North").count(), 301);
}

#[test]
fn each_column_is_under_its_group_in_every_section() {
    let rows = "<tr><td>Leeds<td>1<td><td>3<td>4".repeat(300);
    let html = format!(
        "<table><tr><td rowspan=2>Site<td colspan=2>Sales<td colspan=2>Costs\
         <tr><td>May<td>June<td>May<td>June{rows}</table>"
    );
    let read = read(html, "a.html").unwrap();
    let start =
        "Site | Sales | Sales | Costs | Costs\n| May | June | May | June\nLeeds | 1 |  | 3 | 4";
    assert!(read.pages.len() > 1 && texts(&read).iter().all(|text| text.starts_with(start)));
}

#[test]
fn a_header_is_found_under_any_title_block() {
    let table = "Date,Details,Out,In\n01.03.2031,Seeds,5.50,\n02.03.2031,Sale,,9.00\n";
    for titles in [
        "Statement,,,\nPeriod:,March 2031,,\n,,,\n",
        "Statement\nPeriod:,March 2031\n",
        "Account,Current\nNumber,12345678\nBalance,100.00\n",
        "Account:,Current,Currency:,EUR\n",
        "Holder,Ann Lee\n\nBranch,Leeds\n\n",
    ] {
        let header = header_rows(&format!("{titles}{table}"));
        assert_eq!(header, ["# 0:Date 1:Details 2:Out 3:In"], "{titles}");
    }
    let read = read(format!("Sales (in thousands)\nYear:,2031\n\n{table}"), "a.csv").unwrap();
    assert!(blocks(&read.pages[0]).contains(&"Table in thousands".into()));
}

#[test]
fn the_upper_level_of_a_header_and_a_row_with_a_remark_are_not_mistaken() {
    let levels = "Report\nBy:,Ann\n\nSite,Sales,,Costs\n,May,June,May,June\nLeeds,1,2,3,4";
    assert_eq!(header_rows(levels), ["# 0:Site 1:Sales 3:Costs", "# 1:May 2:June 3:May 4:June"]);
    assert_eq!(header_rows("Item,Cost\nKeys,5\nPaint,none,ask Ann\nNails,2"), ["# 0:Item 1:Cost"]);
}

#[test]
fn a_table_after_an_empty_row_has_its_own_header_and_a_row_of_gaps_starts_none() {
    let first = "Site,Sales,Costs\nLeeds,5,6\n\nHull,n/a,n/a\nYork,7,8\n";
    assert_eq!(
        header_rows(&format!("{first}\nStaff\nName,Hours,Rate\nAnn,30,12.50")),
        ["# 0:Site 1:Sales 2:Costs", "# 0:Name 1:Hours 2:Rate"]
    );
}
