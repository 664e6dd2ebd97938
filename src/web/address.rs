//! Where the server listens, which address its links name, and which names it answers to.

use std::net::{IpAddr, Ipv4Addr};

use axum::http::uri::Authority;

use crate::error::{Error, Result};

/// The address to listen on, and the one for the links.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Addresses {
    pub bound: Ipv4Addr,
    pub linked: Ipv4Addr,
}

impl Addresses {
    pub const LOOPBACK: Self = Self {
        bound: Ipv4Addr::LOCALHOST,
        linked: Ipv4Addr::LOCALHOST,
    };

    pub fn of_this_machine() -> Result<Self> {
        let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
        Self::on_lan(
            interfaces
                .filter(|one| one.is_oper_up())
                .filter_map(|one| match one.ip() {
                    IpAddr::V4(address) => Some((one.name, address)),
                    IpAddr::V6(_) => None,
                }),
        )
    }

    /// Of these interfaces, the links name the one that phones in the room are likeliest to reach.
    fn on_lan(interfaces: impl Iterator<Item = (String, Ipv4Addr)>) -> Result<Self> {
        const VIRTUAL: [&str; 8] = [
            "docker",
            "br-",
            "veth",
            "vEthernet",
            "virbr",
            "vmnet",
            "tun",
            "utun",
        ];
        let is_virtual = |name: &str| VIRTUAL.iter().any(|start| name.starts_with(start));
        let best = interfaces
            .filter(|(_, address)| !address.is_loopback())
            .min_by_key(|(name, address)| {
                (
                    is_virtual(name),
                    !address.is_private(),
                    address.octets()[0] != 192,
                )
            });
        let (_, linked) = best.ok_or_else(|| {
            Error::failed("this computer is on no network")
                .hint("join the room's Wi-Fi, or a phone's hotspot")
        })?;
        Ok(Self {
            bound: Ipv4Addr::UNSPECIFIED,
            linked,
        })
    }
}

/// Whether a `Host` header means this machine. Any other name may be a stranger's, which was pointed here to read the pages.
pub fn is_own_host(header: &str, machine: &str) -> bool {
    let Ok(authority) = header.parse::<Authority>() else {
        return false;
    };
    let (host, short) = (
        authority.host(),
        machine.split('.').next().unwrap_or(machine),
    );
    let names = ["localhost", machine, short, &format!("{short}.local")];
    let is_literal = host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    !header.contains('@')
        && (is_literal || names.iter().any(|name| name.eq_ignore_ascii_case(host)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_lan(interfaces: &[(&str, &str)]) -> Result<Addresses> {
        Addresses::on_lan(
            interfaces
                .iter()
                .map(|(name, address)| (name.to_string(), address.parse().unwrap())),
        )
    }

    #[test]
    fn the_lan_is_served_on_every_interface_and_linked_by_the_real_one() {
        let mut interfaces = vec![("lo", "127.0.0.1")];
        assert!(on_lan(&interfaces).is_err());
        for better in [
            ("docker0", "192.168.99.1"),
            ("eth1", "203.0.113.9"),
            ("eth0", "10.0.0.7"),
            ("wlan0", "192.168.1.20"),
        ] {
            interfaces.push(better);
            let Addresses { bound, linked } = on_lan(&interfaces).unwrap();
            assert!(bound.is_unspecified());
            assert_eq!(linked.to_string(), better.1);
        }
    }

    #[test]
    fn only_an_address_or_this_machines_name_is_a_host() {
        let is_own = |header| is_own_host(header, "Desk.example.org");
        for own in [
            "127.0.0.1:80",
            "[::1]:80",
            "10.1.2.3",
            "LocalHost:1",
            "desk",
            "desk.local:8",
            "desk.example.org",
        ] {
            assert!(is_own(own), "{own}");
        }
        for strange in [
            "",
            "example.org",
            "desk.example.com",
            "localhost.example.com",
            "127.0.0.1.example.com",
            "a@localhost",
        ] {
            assert!(!is_own(strange), "{strange}");
        }
    }
}
