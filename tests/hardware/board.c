// An Uno in simavr: board FIRMWARE.elf EEPROM_FILE UART_FD
// Each line of standard input is "PIN LEVEL MICROSECONDS": set a pin of port D, then run for that long.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <simavr/avr_eeprom.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_cycle_timers.h>
#include <simavr/sim_elf.h>

static void send(avr_irq_t *irq, uint32_t value, void *descriptor) {
  char byte = value;
  if (write(*(int *)descriptor, &byte, 1) != 1) exit(1);
}

static void hurry(avr_t *avr, avr_cycle_count_t cycles) {}

static avr_cycle_count_t ring(avr_t *avr, avr_cycle_count_t when, void *due) {
  *(int *)due = 1;
  return 0;
}

int main(int count, char **arguments) {
  static elf_firmware_t firmware;
  avr_t *avr = avr_make_mcu_by_name("atmega328p");
  if (count != 4 || elf_read_firmware(arguments[1], &firmware)) return 2;
  firmware.frequency = 16000000;
  avr_init(avr);
  avr_load_firmware(avr, &firmware);
  avr->sleep = hurry;

  int uart = atoi(arguments[3]);
  uint32_t flags = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), send, &uart);

  uint8_t bytes[4] = {255, 255, 255, 255};
  avr_eeprom_desc_t eeprom = {bytes, 0, sizeof bytes};
  FILE *kept = fopen(arguments[2], "a+");
  if (fread(bytes, 1, sizeof bytes, kept)) avr_ioctl(avr, AVR_IOCTL_EEPROM_SET, &eeprom);

  avr_ioport_external_t outside = {.name = 'D'};  // levels that overrule the pull-ups
  for (int pin, level, microseconds; scanf("%d %d %d", &pin, &level, &microseconds) == 3;) {
    outside.mask |= 1 << pin;
    outside.value = (outside.value & ~(1 << pin)) | level << pin;
    avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &outside);
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('D'), pin), level);
    int due = 0;
    avr_cycle_timer_register(avr, 16ULL * microseconds, ring, &due);
    while (!due)
      if (avr_run(avr) == cpu_Crashed) return 3;
  }
  avr_ioctl(avr, AVR_IOCTL_EEPROM_GET, &eeprom);
  return fwrite(bytes, sizeof bytes, 1, freopen(arguments[2], "w", kept)) != 1;
}
