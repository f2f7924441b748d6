// RUN: not cudactx-ir --everything %s -- | FileCheck %s

int step(int);

// CHECK: function sound() void ;
void sound(void) {
#if 1
  step(1);
#endif
  for (;;)
    ;
}

// CHECK: function misspelled() void broken
void misspelled(void) { xyzzy(1); }

// CHECK: function unknown_argument() void broken
void unknown_argument(void) { step(nothing); }

// CHECK: function dropped_statement() void broken
void dropped_statement(void) {
  step(1);
  step(1 +);
  step(2);
}

// CHECK: function dropped_arm(x) void broken
void dropped_arm(int x) {
  if (x)
    step(1 +);
  else
    step(2);
}

// CHECK: function unknown_type() void broken
void unknown_type(void) { mystery_t value = 0; }

// CHECK: function no_label() void broken
void no_label(void) { goto nowhere; }
