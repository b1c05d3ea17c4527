#[derive(Debug, PartialEq)]
pub struct Version(pub u32, pub u32, pub u32);

/// Parts that are left out count as 0.
///
/// ```
/// assert_eq!(versions::parse("2"), Some(versions::Version(2, 0, 0)));
/// ```
pub fn parse(text: &str) -> Option<Version> {
    let mut parts = [0; 3];
    let mut index = 0;
    for byte in text.bytes() {
        match byte {
            b'0'..=b'9' => parts[index] = 10 * parts[index] + u32::from(byte - b'0'),
            b'.' if index < 2 => index += 1,
            _ => return None,
        }
    }
    Some(Version(parts[0], parts[1], parts[2]))
}

pub fn is_compatible(wanted: &Version, found: &Version) -> bool {
    wanted.0 == found.0 && found.1 >= wanted.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_three_parts() {
        assert_eq!(parse("1.25.3"), Some(Version(1, 25, 3)));
    }

    #[test]
    fn refuses_four_parts() {
        assert_eq!(parse("1.2.3.4"), None);
    }

    #[test]
    fn takes_a_later_minor_version() {
        assert!(is_compatible(&Version(1, 2, 0), &Version(1, 3, 0)));
    }

    #[test]
    fn takes_the_same_version() {
        assert!(is_compatible(&Version(1, 2, 0), &Version(1, 2, 0)));
    }
}
