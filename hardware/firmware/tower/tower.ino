// A beam-break dice tower for Turncrier, for an Arduino Uno or Nano.
//
// A beam cannot see a die's face. So the tower says DROP, and a camera over its tray reads the face.
// With a wire from ROLL_PIN to ground it rolls the number itself, and the die should be a blank one.

#include <Arduino.h>
#include <avr/eeprom.h>
#include <avr/sleep.h>

const uint8_t BEAM_PIN = 2;  // the receiver's open collector, low while the beam is broken
const uint8_t ROLL_PIN = 4;
const uint16_t QUIET_MS = 400;  // a die may bounce through the beam several times
const uint16_t BLOCKED_MS = 3000;
const uint16_t PING_MS = 5000;
uint32_t *const SEED_ADDRESS = 0;

uint32_t pool;
uint32_t seq = 0;
uint32_t pingedAt = 0;
bool toldBlocked = false;
volatile bool falling = false;
volatile uint32_t edgeAt;
volatile uint32_t jitter = 0;

// MurmurHash3's finaliser: every bit of the result depends on every bit of x.
uint32_t scramble(uint32_t x) {
  x = (x ^ x >> 16) * 0x85EBCA6BUL;
  x = (x ^ x >> 13) * 0xC2B2AE35UL;
  return x ^ x >> 16;
}

uint32_t stir(uint32_t noise) {
  pool = scramble(pool + 0x9E3779B9UL + noise);
  return pool;
}

uint8_t rollD12(uint32_t noise) {
  uint8_t face;
  do {
    face = stir(noise++) >> 28;  // one of 16; throwing four away keeps the twelve exactly even
  } while (face >= 12);
  return face + 1;
}

// In an interrupt, because a falling die breaks the beam for only a few milliseconds.
void onEdge() {
  falling = true;
  edgeAt = millis();
  jitter = jitter * 31 + micros();
}

void setup() {
  pinMode(BEAM_PIN, INPUT_PULLUP);
  pinMode(ROLL_PIN, INPUT_PULLUP);
  pinMode(LED_BUILTIN, OUTPUT);
  Serial.begin(115200);

  // Opening the port resets the board, so the seed is carried over in EEPROM: no two starts roll alike,
  // even if the unconnected analogue pin gives no noise. The microsecond of each drop is stirred in too.
  pool = eeprom_read_dword(SEED_ADDRESS);
  for (uint8_t i = 0; i < 32; i++) stir(analogRead(A0));
  eeprom_update_dword(SEED_ADDRESS, scramble(~pool));

  attachInterrupt(digitalPinToInterrupt(BEAM_PIN), onEdge, CHANGE);
  set_sleep_mode(SLEEP_MODE_IDLE);
  Serial.println(F("HELLO d12-tower 1"));
}

void loop() {
  noInterrupts();
  const uint32_t now = millis(), still = now - edgeAt, noise = jitter;
  const bool broken = digitalRead(BEAM_PIN) == LOW;
  const bool landed = falling && !broken && still >= QUIET_MS;
  const bool blocked = broken && still >= BLOCKED_MS;
  if (landed) falling = false;
  interrupts();
  digitalWrite(LED_BUILTIN, broken);  // for lining up the beam

  if (blocked && !toldBlocked) {
    toldBlocked = true;
    Serial.println(F("COCKED"));
  } else if (landed && toldBlocked) {
    toldBlocked = false;  // that was a hand freeing the die, not a roll
  } else if (landed && digitalRead(ROLL_PIN) == HIGH) {
    Serial.println(F("DROP"));
  } else if (landed) {
    Serial.print(F("ROLL d12 "));
    Serial.print(rollD12(noise));
    Serial.print(F(" seq="));
    Serial.println(++seq);
  } else if (now - pingedAt >= PING_MS) {
    pingedAt = now;
    Serial.println(F("PING"));
  }
  sleep_mode();  // until the next millisecond's tick
}
