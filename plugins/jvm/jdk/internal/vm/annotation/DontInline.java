package jdk.internal.vm.annotation;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Only for javac. HotSpot knows this name, and heeds it in the classes of the boot loader. */
@Retention(RetentionPolicy.RUNTIME)
public @interface DontInline {
}
