use graph_io::{Labelling, Network, labels};

use crate::support::{read, saved};

fn labelling(text: &str, column: &str, network: &Network) -> Result<Labelling, String> {
    let file = saved(text);
    labels(&format!("{}{column}", file.path().display()), network).map_err(|e| e.to_string())
}

/// Each node's class, or a dash.
fn shown(labelling: &Labelling) -> String {
    let class = |a: &Option<u32>| a.map_or("-", |a| labelling.classes[a as usize].as_str());
    Vec::from_iter(labelling.of_node.iter().map(class)).join(" ")
}

#[test]
fn labels_join_by_name_and_strangers_are_counted() {
    let found = labelling("c 10\nz 3\na 9\nb NA\n", "", &read("a b\nb c")).unwrap();
    assert_eq!((shown(&found).as_str(), found.strangers), ("9 - 10", 1));
    assert_eq!(found.classes, ["9", "10"]);
    assert_eq!(labelling("z x\na x\nb y", "", &read("a b")).unwrap().strangers, 1);
}

#[test]
fn every_way_of_saving_gives_the_same_labels() {
    let network = read("1 2\n2 3\n3 4");
    for text in [
        "1 1\n2 1\n4 2",
        "# notes\n1\t1\r\n2\t1\r\n3\t\r\n4\t2\r\n",
        "sep=;\nWho;Side\n1;1\n2;1\n;\n4;2",
        "Factions, 1977\n\nnode,faction\n1,1\n2,1\n4,2",
        "Table 1\nnode group\n1 1\n2 1\n4 2",
        "Class,Node\n1,1\n1,2\n2,4",
        ",member,side\n0,1,1\n1,2,1\n2,4,2",
        ",0\n1,1\n2,1\n4,2",
        "0,1,1\n1,2,1\n2,4,2",
        "\"node\" \"side\"\n\"1\" 4 2\n\"2\" 2 1\n\"3\" 1 1",
        "\"x\"\n\"1\" 1\n\"2\" 1\n\"4\" 2",
        "# index, name, groups, _pos\n1,2,1,\"a, b\"\n2,3,1,\"c, d\"\n4,5,2,\"e, f\"",
        "Id,Label,political_ideology\n1,One,1\n2,Two,1\n4,Four,2",
        "node,label,group,confidence,p_1,p_2\n1,a,1,1,1,0\n2,b,1,.9,.9,.1\n3,c,,,,\n4,d,2,1,0,1",
    ] {
        let found = labelling(text, "", &network).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((shown(&found).as_str(), found.strangers), ("1 1 - 2", 0), "{text}");
    }
}

#[test]
fn names_match_despite_spaces_guards_and_comment_marks() {
    let network = read("from,to\na  b,=c\n=c,\"#d\"\n");
    let found = labelling("node,group\na b,x\n'=c,'-y\n#d,x\n", "", &network).unwrap();
    assert_eq!(shown(&found), "x -y x");
    assert_eq!(shown(&labelling("e\u{301} x", "", &read("é z")).unwrap()), "- x");
    let twins = read("from,to\na  b,a b\n");
    assert_eq!(shown(&labelling("a b,x\na  b,y", "", &twins).unwrap()), "y x");
}

#[test]
fn the_label_attribute_serves_where_ids_do_not() {
    let network = read(r#"graph [ node [ id 0 label "1" v "p" ] node [ id 1 label "2" v "" ] ]"#);
    let found = labelling("1 x\n2 y", "", &network).unwrap();
    assert_eq!(shown(&found), "x y");
    assert!(found.remarks.contains(&r#"joined by the attribute "label""#.to_owned()));
    assert_eq!(shown(&labelling("0 x\n1 y", "", &network).unwrap()), "x y");
    assert_eq!(shown(&labels("V", &network).unwrap()), "p -");
    assert!(labels("w", &network).unwrap_err().to_string().contains(r#"are "label", "v""#));
}

#[test]
fn ids_that_are_one_off_lose_to_names_or_are_remarked_on() {
    let network = read("*Vertices 3\n1 a\n2 b\n3 c\n*Edges");
    let by_name = labelling("id,label,group\n0,a,x\n1,b,y\n2,c,y", "", &network).unwrap();
    assert_eq!(shown(&by_name), "x y y");
    let by_id = labelling("0,x\n1,y\n2,y", "", &network).unwrap();
    assert!(by_id.remarks.iter().any(|remark| remark.contains("different numbers, 0 and 1")));
}

#[test]
fn several_candidates_need_a_column() {
    let network = read("a b\nb c");
    let text = "id,year,sex\na,1,F\nb,1,M\nc,2,F";
    let message = labelling(text, "", &network).unwrap_err();
    assert!(message.contains(r#""year", "sex""#) && message.contains("FILE:COLUMN"), "{message}");
    assert_eq!(shown(&labelling(text, ":SEX", &network).unwrap()), "F M F");
    assert_eq!(shown(&labelling(text, ":2", &network).unwrap()), "1 1 2");

    let words = "0 1 ".repeat(100);
    let wide = format!("a {words}x\nb {words}y\n");
    assert_eq!(shown(&labelling(&wide, "", &network).unwrap()), "x y -");
}

#[test]
fn contradictions_and_mismatches_are_errors() {
    let network = read("a b\nb c");
    for (text, column, words) in [
        ("a x\nb y\na z", "", r#"line 3: "a" is both "x" and "z""#),
        ("1 x\n2 x", "", "no row names a node"),
        ("a\nb\nc", "", "one column"),
        ("a Mr. Hi\nb Mr. Lo\nc Officer", ":2", "quotes"),
        ("node,group\na,\nb,NA", "", "empty"),
        ("node,group\na,1", ":side", r#"no column "side""#),
        ("", "", "empty"),
    ] {
        let message = labelling(text, column, &network).unwrap_err();
        assert!(message.contains(words), "{text}: {message}");
    }
}
