;; Binaryen lowers memory.copy and memory.fill to loops over single bytes.
;; These bodies replace its own, and move eight bytes at a time.
(module
  (memory 0)

  ;; The pages that the program has asked for. The post-link step gives it its first value.
  (global $asked (mut i32) (i32.const 0))

  ;; Takes the place of memory.grow, and asks for a quarter more. Go grows by half
  ;; a MiB, and each growth of a large memory makes V8 collect the page's whole heap.
  (func $__memory_grow (param $pages i32) (result i32) (local $before i32) (local $lacking i32)
    (local.set $before (global.get $asked))
    (local.set $lacking (i32.sub (i32.add (local.get $before) (local.get $pages)) (memory.size)))
    (if (i32.gt_s (local.get $lacking) (i32.const 0))
      (then
        (if (i32.lt_s (memory.grow (i32.add (local.get $lacking) (i32.shr_u (memory.size) (i32.const 2)))) (i32.const 0))
          (then
            (if (i32.lt_s (memory.grow (local.get $lacking)) (i32.const 0))
              (then (return (i32.const -1))))))))
    (global.set $asked (i32.add (local.get $before) (local.get $pages)))
    (local.get $before))

  (func $__memory_copy (param $to i32) (param $from i32) (param $size i32)
    ;; Backwards if the source starts before the target and reaches into it.
    (if (i32.lt_u (i32.sub (local.get $to) (local.get $from)) (local.get $size))
      (then
        (loop $words
          (if (i32.ge_u (local.get $size) (i32.const 8))
            (then
              (local.set $size (i32.sub (local.get $size) (i32.const 8)))
              (i64.store align=1
                (i32.add (local.get $to) (local.get $size))
                (i64.load align=1 (i32.add (local.get $from) (local.get $size))))
              (br $words))))
        (loop $bytes
          (if (local.get $size)
            (then
              (local.set $size (i32.sub (local.get $size) (i32.const 1)))
              (i32.store8
                (i32.add (local.get $to) (local.get $size))
                (i32.load8_u (i32.add (local.get $from) (local.get $size))))
              (br $bytes)))))
      (else
        (loop $words
          (if (i32.ge_u (local.get $size) (i32.const 8))
            (then
              (i64.store align=1 (local.get $to) (i64.load align=1 (local.get $from)))
              (local.set $to (i32.add (local.get $to) (i32.const 8)))
              (local.set $from (i32.add (local.get $from) (i32.const 8)))
              (local.set $size (i32.sub (local.get $size) (i32.const 8)))
              (br $words))))
        (loop $bytes
          (if (local.get $size)
            (then
              (i32.store8 (local.get $to) (i32.load8_u (local.get $from)))
              (local.set $to (i32.add (local.get $to) (i32.const 1)))
              (local.set $from (i32.add (local.get $from) (i32.const 1)))
              (local.set $size (i32.sub (local.get $size) (i32.const 1)))
              (br $bytes)))))))

  (func $__memory_fill (param $to i32) (param $value i32) (param $size i32)
    (loop $words
      (if (i32.ge_u (local.get $size) (i32.const 8))
        (then
          (i64.store align=1
            (local.get $to)
            (i64.mul (i64.extend_i32_u (i32.and (local.get $value) (i32.const 255))) (i64.const 0x0101010101010101)))
          (local.set $to (i32.add (local.get $to) (i32.const 8)))
          (local.set $size (i32.sub (local.get $size) (i32.const 8)))
          (br $words))))
    (loop $bytes
      (if (local.get $size)
        (then
          (i32.store8 (local.get $to) (local.get $value))
          (local.set $to (i32.add (local.get $to) (i32.const 1)))
          (local.set $size (i32.sub (local.get $size) (i32.const 1)))
          (br $bytes))))))
