# Builds the tower's firmware with Debian's gcc-avr, avr-libc and arduino-core-avr.
OUT ?= build
ARDUINO ?= /usr/share/arduino/hardware/arduino/avr
CORE := $(ARDUINO)/cores/arduino
# Debian's compiler lacks DECIMAL_DIG, which the core uses.
FLAGS := -mmcu=atmega328p -DF_CPU=16000000L -DARDUINO=10807 -DARDUINO_ARCH_AVR -DDECIMAL_DIG=__DECIMAL_DIG__ \
	-Os -ffunction-sections -fdata-sections -I$(CORE) -I$(ARDUINO)/variants/standard
CXX_FLAGS := $(FLAGS) -std=gnu++11 -fno-exceptions -fno-threadsafe-statics
PARTS := hooks.c wiring.c wiring_analog.c wiring_digital.c WInterrupts.c \
	abi.cpp main.cpp HardwareSerial.cpp HardwareSerial0.cpp Print.cpp

$(OUT)/tower.hex: $(OUT)/tower.elf
	avr-objcopy -O ihex -R .eeprom $< $@

$(OUT)/tower.elf: $(OUT)/tower.o $(PARTS:%=$(OUT)/%.o)
	avr-gcc $(FLAGS) -Wl,--gc-sections -o $@ $^

$(OUT)/tower.o: tower/tower.ino | $(OUT)
	avr-g++ $(CXX_FLAGS) -Wall -Wextra -Werror -x c++ -c -o $@ $<

$(OUT)/%.c.o: $(CORE)/%.c | $(OUT)
	avr-gcc $(FLAGS) -c -o $@ $<

$(OUT)/%.cpp.o: $(CORE)/%.cpp | $(OUT)
	avr-g++ $(CXX_FLAGS) -c -o $@ $<

$(OUT):
	mkdir -p $@
