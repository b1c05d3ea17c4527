#[test]
fn accepts_a_version() {
    assert!(versions::parse("1.25.3").is_some());
}

#[test]
fn refuses_letters() {
    assert_eq!(versions::parse("1.x"), None);
}
