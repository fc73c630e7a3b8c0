use emberlane_common::{Span, find_decimal_comma};

fn find(list: &str) -> Option<String> {
    let text = format!("é = {list};");
    let span = find_decimal_comma(&text, Span::new(5, text.len() - 1))?;
    Some(text[span.range()].to_owned())
}

#[test]
fn a_bare_comma_among_spaced_ones_is_a_decimal_comma() {
    let cases = [
        ("[0, -9,8]", "-9,8"),
        ("[ 0,5, 1 ]", "0,5"),
        ("0,5, 1,5, 1000", "0,5"),
        ("[\n\t1,\n\t2,5e3 ,\n]", "2,5e3"),
    ];
    for (list, number) in cases {
        assert_eq!(find(list).as_deref(), Some(number), "{list}");
    }
}

#[test]
fn other_commas_part_items() {
    for list in ["", "[]", "[1,2]", "[1,2, ]", "1,2,3", "1, 2, 3", "0, 1.0,500", "0, 1,-2", "0,0,0, 1,0,0"] {
        assert_eq!(find(list), None, "{list}");
    }
}
