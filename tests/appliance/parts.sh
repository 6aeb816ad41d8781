#!/bin/sh
# At each boot of the guest: the parts that a Pi is born with, and two more radios.
{ cat /proc/cpuinfo && printf 'Revision\t: c03114\n'; } >/run/cpuinfo

modprobe configfs
mountpoint -q /sys/kernel/config || mount -t configfs none /sys/kernel/config
insmod /opt/gpiosim.ko
chip=/sys/kernel/config/gpio-sim/pi
mkdir -p $chip/header
echo 58 >$chip/header/num_lines
echo pinctrl-bcm2711 >$chip/header/label
echo 1 >$chip/live

modprobe mac80211_hwsim radios=3
ip netns add phone
ip netns add shop
ip netns add bag
iw phy phy1 set netns name phone
iw phy phy2 set netns name shop
modprobe uinput
