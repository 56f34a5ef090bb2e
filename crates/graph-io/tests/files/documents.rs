use graph_io::limits::LINE;
use graph_io::{Documents, Network, documents};

use crate::support::{gzipped, read, saved};

fn reading(text: impl AsRef<[u8]>, column: &str, network: &Network) -> Result<Documents, String> {
    let file = saved(text);
    documents(&format!("{}{column}", file.path().display()), network).map_err(|e| e.to_string())
}

/// The documents of the nodes 1 to 4.
#[track_caller]
fn found(text: &str) -> Documents {
    reading(text, "", &read("1 2\n3 4")).unwrap_or_else(|error| panic!("{text:?} gave: {error}"))
}

/// Each node's words and counts, as `cat2 dog1 | dog1`.
fn shown(documents: &Documents) -> String {
    let entry = |&(word, n): &(u32, u32)| format!("{}{n}", documents.vocabulary[word as usize]);
    let bag = |bag: &Vec<_>| Vec::from_iter(bag.iter().map(entry)).join(" ");
    Vec::from_iter(documents.counts.iter().map(bag)).join("|")
}

#[track_caller]
fn remarked(documents: &Documents, words: &str) {
    assert!(documents.remarks.iter().any(|r| r.contains(words)), "{:?}", documents.remarks);
}

const PETS: &str = "cat2 dog1|dog1|cat1|";

#[test]
fn every_way_of_saving_texts_gives_the_same_counts() {
    for text in [
        "1,The cat; a CAT and a dog\n2,Dog 42 x barks\n3,one cat 42 x",
        "3\tone cat, alone\n\n2\tDog, barking\n1\tcat, cat, dog",
        "\u{feff}Papers,,\nID,Title,Abstract\n1,Cat,\"cat,\n\"\"dog\"\"\"\n2,NA,dog\n3,cat,\n4,,",
        &format!("id,text\n1,\"cat cat dog{}\"\n2,dog\n3,cat", "\nso; it is, 2".repeat(50)),
        "text;node\ncat cat dog;1\n#dog days;2\ncat;3",
        ",paper,text\n0,3,cat\n1,1,cat cat dog\n2,2,dog",
        "year,id,text,cited\n1,3,cat,4\n2,1,cat cat dog,4\n3,2,dog,4",
        "\"text\",\"year\"\n\"1\",\"cat cat dog\",1999\n\"2\",\"dog\",2000\n\"3\",\"cat\",2001",
        "# id,text\n1,cat\n2,dog\n3,cat\n1,dog cat",
        "1 \"cat cat dog\"\n2 \"a dog\"\n3 \"a cat\"",
    ] {
        let documents = found(text);
        assert_eq!(shown(&documents), PETS, "{text}");
        remarked(&documents, "read as texts");
        remarked(&documents, "nodes with no document: 1");
        assert_eq!(reading(gzipped(text), "", &read("1 2\n3 4")), Ok(documents));
    }
}

#[test]
fn lists_and_matrices_give_the_same_counts() {
    for (shape, text) in [
        ("list", "1 cat 1\n2 dog 1\n1 dog 1\n3 cat 1\n1 cat 1"),
        ("list", "Term;N;Doc\ncat;2;1\ndog;1,0;1\ndog;1;2\ncat;1;3"),
        ("list", "node,word\n1,cat\n1,cat\n1,dog\n2,dog\n3,cat"),
        ("list", "node,word,count,class\n1,cat,2,a\n1,dog,1,a\n2,dog,1,b\n3,cat,1,a\n3,word,0,a"),
        ("matrix", "id,dog,cat\n1,1,2\n2,1,0\n3,0,1"),
        ("matrix", ",cat,name,dog\n1,2.0,0,1\n2,,0,1\n3,1,0,"),
        ("matrix", "Counts\nwho cat dog kind\n1 2 1 A\n2 0 1 B\n3 1 0 A"),
        ("matrix", "id,cat,dog,class\n1,2,1,7\n2,0,1,8\n3,1,0,7"),
    ] {
        let documents = found(text);
        assert_eq!(shown(&documents), PETS, "{text}");
        remarked(&documents, &format!("read as a {shape}"));
    }
    let bare = found("1 0 2 1 A\n2 1 0 0 B");
    assert_eq!(bare.vocabulary, ["word 1", "word 2", "word 3"]);
    remarked(&bare, "columns left out: 5");
    assert_eq!(found("1 7 2\n1 10 1\n2 7 1").vocabulary, ["10", "7"]);
    assert_eq!(found("1,The,2\n1,the,1\n2,a,1").vocabulary, ["The", "a", "the"]);
}

#[test]
fn classes_are_not_taken_as_text() {
    let rows = "1,cat cat dog,Deep Learning\n2,the dog,Deep Learning\n3,my cat,Set Theory\n";
    for header in ["", "id,text,class\n", "id,text,True_Label\n", "id,text,area\n"] {
        let documents = found(&format!("{header}{rows}"));
        assert_eq!(shown(&documents), PETS, "{header}");
        remarked(&documents, "columns left out");
    }
}

#[test]
fn a_column_or_an_attribute_can_be_chosen() {
    let text = "id,title,abstract\n1,cat,dog\n2,cat,dog";
    assert_eq!(shown(&reading(text, ":TITLE", &read("1 2")).unwrap()), "cat1|cat1");
    let network = read(
        "graph [ node [ id 1 Bio \"Café l’eau 猫\" ] node [ id 2 Bio \"CAFE\u{301} l'eau rare 猫\" ]
         node [ id 3 ] ]",
    );
    let documents = documents("bio", &network).unwrap();
    assert_eq!(documents.vocabulary, ["café", "l'eau", "猫"]);
    remarked(&documents, "only one document: 1");
}

#[test]
fn nodes_join_as_for_labels() {
    let network = read("from,to\n=a,New York");
    let text = "node,text\n'=a,cat\nNew  York,cat";
    assert_eq!(shown(&reading(text, "", &network).unwrap()), "cat1|cat1");
    let network = read("graph [ node [ id 1 label \"b\" ] node [ id 2 label \"a\" ] ]");
    assert_eq!(shown(&reading("a,cat,3\na,dog,1", "", &network).unwrap()), "|cat3 dog1");
}

#[test]
fn bad_documents_are_refused() {
    for (text, words) in [
        (
            "id,text\n1,a cat\n8,a cat\n9,cat",
            r#"line 3: "8" is no node of the network (such rows: 2)"#,
        ),
        ("zed,big cat\n1,a cat\n2,my cat", r#"line 1: "zed" is no node"#),
        (",big cat\n1,a cat\n2,my cat", r#"line 1: "" is no node"#),
        ("id,text\n9,a cat", r#"a row such as "x x""#),
        ("node,word,count\n1,cat,-1", r#"line 2: "-1" in column "count" is not a count"#),
        ("node;word;count\n1;cat;1,000", "is not a count"),
        ("node,word,count\n1,cat,\n1,dog,2", "line 2: this row lacks"),
        ("1,cat,4000000000\n1,cat,4000000000", "the limit"),
        ("id,a,b\n1,0,1\n2,0.5,1", r#"line 3: "0.5" in column "a""#),
        ("id,a,b\n1,0,1\n2,NaN,1", "line 3: \"NaN\""),
        ("id,a,b\n1,0,1\n2,1\n", "line 3: this row has 2 cells"),
        ("id,a,b\n1,0,0", "every count is 0"),
        ("id,text\n1,cat, dog\n2,cat", "line 2: this row has 3 cells"),
        ("id,text\n1,the cat\n2,the dog", "no words are left"),
        ("1,red\n2,red\n3,blue", "classes rather than words"),
        ("1,red,2\n2,red,3", "classes rather than words"),
        ("1 5 2\n2 6 1", "a matrix of two words"),
        ("id,who,cat,dog\n1,Ann Lee,1,0\n2,Bo Yu,0,1", "texts or a matrix"),
        ("1,2,my cat\n2,1,your cat", "could both be the nodes"),
        ("1\n2", "one column only"),
        (&format!("id,text\n2,cat\n1,{}", "cat ".repeat(LINE)), "the limit"),
    ] {
        let opening = &text[..text.len().min(80)];
        let message = reading(text, "", &read("1 2\n3 4")).expect_err(opening);
        assert!(message.contains(words), "{opening:?} gave: {message}");
    }
}
