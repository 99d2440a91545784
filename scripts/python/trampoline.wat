;; CPython calls a C function with three arguments however many it takes, which wasm does not allow. Its own ways round
;; that need wasm's GC, which Node 20 lacks, or go through JavaScript. This looks the number up in a list.
(module
  (import "env" "memory" (memory 0))
  (import "env" "__indirect_function_table" (table 0 funcref))
  (import "env" "arities" (global $arities i32))
  (func (export "call") (param $succeeded i32) (param $slot i32) (param $a i32) (param $b i32) (param $c i32) (result i32)
    (i32.store (local.get $succeeded) (i32.const 1))
    (block $three
      (block $two
        (block $one
          (block $none
            (br_table $none $one $two $three (i32.load8_u (i32.add (global.get $arities) (local.get $slot)))))
          (return (call_indirect (result i32) (local.get $slot))))
        (return (call_indirect (param i32) (result i32) (local.get $a) (local.get $slot))))
      (return (call_indirect (param i32 i32) (result i32) (local.get $a) (local.get $b) (local.get $slot))))
    (call_indirect (param i32 i32 i32) (result i32) (local.get $a) (local.get $b) (local.get $c) (local.get $slot))))
